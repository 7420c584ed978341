#include "solver/case/expression.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "solver/case/data_table.hpp"

namespace squall {

Expression::Expression(std::vector<Instruction> code) : code_(std::move(code)) {
  for (const Instruction& next : code_) {
    if (next.table == nullptr) continue;
    std::shared_ptr<const DataTable> table = DataTable::of(next).shared_from_this();
    if (std::ranges::count(tables_, table) == 0) tables_.push_back(std::move(table));
  }
}

bool Expression::uses(int first, int count) const {
  return std::ranges::any_of(code_, [&](const Instruction& instruction) {
    return instruction.op == Op::variable && instruction.variable >= first &&
           instruction.variable - first < count;
  });
}

bool Expression::is_constant() const { return !uses(0, std::numeric_limits<int>::max()); }

bool Expression::uses_scalars() const {
  return uses(scalar_variable, std::numeric_limits<int>::max());
}

int Expression::stack_depth() const {
  int depth = 0;
  int deepest = 0;
  for (const Instruction& next : code_) {
    deepest = std::max(deepest, depth += 1 - operand_count(next.op));
  }
  return deepest;
}

Expression Expression::less(double constant) const {
  Expression result = *this;
  if (constant != 0) result.code_.insert(result.code_.end(), {{.value = constant}, {Op::subtract}});
  return result;
}

Expression Expression::over(double constant) const {
  if (is_constant()) return (*this)() / constant;
  Expression result = *this;
  if (constant != 1) result.code_.insert(result.code_.end(), {{.value = constant}, {Op::divide}});
  return result;
}

Expression Expression::smoothed() const {
  Expression result = *this;
  for (std::shared_ptr<const DataTable>& table : result.tables_) {
    std::shared_ptr<const DataTable> smooth = table->smoothed();
    for (Instruction& next : result.code_) {
      if (next.table == table.get()) next.table = smooth.get();
    }
    table = std::move(smooth);
  }
  return result;
}

double Expression::operator()(std::span<const double> variables) const {
  return interpret(code_.data(), static_cast<int>(code_.size()), variables.data());
}

bool uses(const std::array<Expression, 3>& vector, int first, int count) {
  return std::ranges::any_of(vector, [&](const auto& part) { return part.uses(first, count); });
}

}  // namespace squall

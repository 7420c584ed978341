#include "solver/case/expression.hpp"

#include <algorithm>
#include <limits>

namespace squall {

bool Expression::uses(int first, int count) const {
  return std::ranges::any_of(code_, [&](const Instruction& instruction) {
    return instruction.op == Op::variable && instruction.variable >= first &&
           instruction.variable - first < count;
  });
}

bool Expression::is_constant() const { return !uses(0, std::numeric_limits<int>::max()); }

Expression Expression::less(double constant) const {
  Expression result = *this;
  if (constant != 0) result.code_.insert(result.code_.end(), {{.value = constant}, {Op::subtract}});
  return result;
}

double Expression::operator()(std::span<const double> variables) const {
  return interpret(code_.data(), static_cast<int>(code_.size()), variables.data());
}

bool uses(const std::array<Expression, 3>& vector, int first, int count) {
  return std::ranges::any_of(vector, [&](const auto& part) { return part.uses(first, count); });
}

}  // namespace squall

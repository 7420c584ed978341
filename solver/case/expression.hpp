// A value that the user gave as a number or a formula.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/formula.hpp"

namespace squall {

class DataTable;
using DataTables = std::map<std::string, std::shared_ptr<const DataTable>, std::less<>>;

class Expression {
 public:
  Expression(double value = 0) : code_{{.value = value}} {}
  // `code` is a whole postfix program that needs at most max_stack_depth values at once. The
  // expression takes a share in each DataTable that it calls.
  explicit Expression(std::vector<Instruction> code);

  [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }
  // Whether the expression reads any of `count` variables from `first` on.
  [[nodiscard]] bool uses(int first, int count = 1) const;
  // Whether it reads any of the case's scalars.
  [[nodiscard]] bool uses_scalars() const;
  [[nodiscard]] bool is_constant() const;
  // The most values that it holds at once.
  [[nodiscard]] int stack_depth() const;
  [[nodiscard]] const std::vector<std::shared_ptr<const DataTable>>& tables() const {
    return tables_;
  }

  // This expression minus a constant.
  [[nodiscard]] Expression less(double constant) const;
  // This expression divided by a constant.
  [[nodiscard]] Expression over(double constant) const;
  // This expression with DataTable::smoothed() for each of its tables.
  [[nodiscard]] Expression smoothed() const;

  double operator()(std::span<const double> variables = {}) const;
  bool operator==(const Expression&) const = default;

 private:
  std::vector<Instruction> code_;
  std::vector<std::shared_ptr<const DataTable>> tables_;
};

// Whether any component of the vector reads those variables.
bool uses(const std::array<Expression, 3>& vector, int first, int count = 1);

}  // namespace squall

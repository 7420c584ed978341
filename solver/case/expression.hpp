// A value that the user gave as a number or a formula.
#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "kernels/core/formula.hpp"

namespace squall {

class Expression {
 public:
  Expression(double value = 0) : code_{{.value = value}} {}
  // `code` is a whole postfix program that needs at most max_stack_depth values at once.
  explicit Expression(std::vector<Instruction> code) : code_(std::move(code)) {}

  [[nodiscard]] const std::vector<Instruction>& code() const { return code_; }
  // Whether the expression reads any of `count` variables from `first` on.
  [[nodiscard]] bool uses(int first, int count = 1) const;
  [[nodiscard]] bool is_constant() const;

  // This expression minus a constant.
  [[nodiscard]] Expression less(double constant) const;

  double operator()(std::span<const double> variables = {}) const;
  bool operator==(const Expression&) const = default;

 private:
  std::vector<Instruction> code_;
};

// Whether any component of the vector reads those variables.
bool uses(const std::array<Expression, 3>& vector, int first, int count = 1);

}  // namespace squall

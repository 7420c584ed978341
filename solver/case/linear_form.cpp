#include "solver/case/linear_form.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace squall {
namespace {

bool is_constant(const LinearForm& form) { return form.per_velocity == std::array<double, 3>{}; }

// Applies op to each coefficient of `a` and the matching one of `b`.
LinearForm each_number(Op op, LinearForm a, const LinearForm& b) {
  a.constant = apply(op, a.constant, b.constant);
  for (int d = 0; d < 3; ++d) a.per_velocity[d] = apply(op, a.per_velocity[d], b.per_velocity[d]);
  return a;
}

LinearForm scaled(Op op, const LinearForm& form, double by) {
  return each_number(op, form, {by, {by, by, by}});
}

std::optional<LinearForm> combine(Op op, const LinearForm& a, const LinearForm& b) {
  if (op == Op::add || op == Op::subtract) return each_number(op, a, b);
  if ((op == Op::multiply || op == Op::divide) && is_constant(b)) return scaled(op, a, b.constant);
  if (op == Op::multiply && is_constant(a)) return scaled(op, b, a.constant);
  return std::nullopt;
}

}  // namespace

std::optional<LinearForm> linear_form(const Expression& expression) {
  std::vector<LinearForm> stack;
  for (const Instruction& next : expression.code()) {
    if (next.op == Op::constant) {
      stack.push_back({.constant = next.value});
    } else if (next.op == Op::variable && next.variable >= velocity_variable) {
      stack.emplace_back().per_velocity.at(next.variable - velocity_variable) = 1;
    } else if (next.op == Op::negate) {
      stack.back() = scaled(Op::multiply, stack.back(), -1);
    } else if (operand_count(next.op) == 2) {
      const auto result = combine(next.op, stack[stack.size() - 2], stack.back());
      if (!result) return std::nullopt;
      stack.pop_back();
      stack.back() = *result;
    } else {
      return std::nullopt;
    }
  }
  const LinearForm& form = stack.back();
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!is_finite(form.constant) || !std::ranges::all_of(form.per_velocity, is_finite)) {
    return std::nullopt;
  }
  return form;
}

bool has_steady_velocity_derivatives(const Expression& expression) {
  // How a subexpression depends on t and on the velocity. Each kind includes those before it.
  enum class Part : std::uint8_t { steady, unsteady, linear, other };
  std::vector<Part> stack;
  for (const Instruction& next : expression.code()) {
    const int operands = operand_count(next.op);
    if (operands == 0) {
      const int variable = next.op == Op::variable ? next.variable : position_variable;
      const Part of_place_or_time = variable == time_variable ? Part::unsteady : Part::steady;
      stack.push_back(variable >= velocity_variable ? Part::linear : of_place_or_time);
      continue;
    }
    const auto first = stack.end() - operands;
    const auto [lowest, highest] = std::ranges::minmax(std::span(first, stack.end()));
    const bool keeps_linear = next.op == Op::add || next.op == Op::subtract ||
                              next.op == Op::negate ||
                              (next.op == Op::multiply && lowest == Part::steady) ||
                              (next.op == Op::divide && stack.back() == Part::steady) ||
                              (next.op == Op::select && *first == Part::steady);
    stack.erase(first, stack.end());
    stack.push_back(highest == Part::linear && !keeps_linear ? Part::other : highest);
  }
  return stack.back() != Part::other;
}

}  // namespace squall

// A user's expression as a postfix program that either device can evaluate.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/core/portable.hpp"

namespace squall {

// Operations, grouped by how many operands they take from the stack.
// clang-format off
enum class Op : std::uint8_t {
  constant, variable,
  negate, logical_not, abs, sign, sqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh,
  erf, erfc, tgamma, lgamma, floor, ceil, round, trunc,
  look_up,  // in the instruction's table
  add, subtract, multiply, divide, power, min, max, atan2, hypot, fmod, remainder, copysign,
  less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or,
  select,  // condition, value if true, value if false
};
// clang-format on

SQUALL_INLINE constexpr int operand_count(Op op) {
  if (op < Op::negate) return 0;
  if (op < Op::add) return 1;
  return op < Op::select ? 2 : 3;
}

// A view of a function that is linear between its knots, and holds its end values beyond them.
// Where knots share an argument it jumps, and has the last one's value. With curvatures it is a
// cubic spline instead.
struct PiecewiseLinear {
  struct Knot {
    double argument = 0;
    double value = 0;
  };

  const Knot* knots = nullptr;  // in the order of their arguments
  int count = 0;
  const double* curvatures = nullptr;  // the second derivative at each knot

  // The number of knots at or before an argument, by bisection.
  [[nodiscard]] SQUALL_INLINE int knots_up_to(double argument) const {
    int low = 0;
    for (int high = count; low < high;) {
      const int middle = (low + high) / 2;
      if (knots[middle].argument <= argument) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  SQUALL_PORTABLE __attribute__((noinline)) double operator()(double argument) const {
    if (std::isnan(argument)) return argument;
    const int next = knots_up_to(argument);
    if (next == 0) return knots[0].value;
    const Knot before = knots[next - 1];
    if (next == count) return before.value;
    const Knot after = knots[next];
    const double width = after.argument - before.argument;
    const double share = (argument - before.argument) / width;
    const double on_chord = before.value + share * (after.value - before.value);
    if (curvatures == nullptr) return on_chord;
    return on_chord - width * width / 6 * share * (1 - share) *
                          ((2 - share) * curvatures[next - 1] + (1 + share) * curvatures[next]);
  }
};

struct Instruction {
  Op op = Op::constant;
  int variable = 0;                        // for Op::variable
  double value = 0;                        // for Op::constant
  const PiecewiseLinear* table = nullptr;  // for Op::look_up, in the same memory as the program

  bool operator==(const Instruction&) const = default;
};

// A time that is never reached, or a duration without limit.
inline constexpr double never = std::numeric_limits<double>::infinity();

// Indices into Variables: x y z, then t, then u v w.
inline constexpr int position_variable = 0;
inline constexpr int time_variable = 3;
inline constexpr int velocity_variable = 4;
using Variables = std::array<double, 7>;
// An expression that reads the fields goes on with p, and then each scalar of the case.
inline constexpr int pressure_variable = 7;
inline constexpr int scalar_variable = 8;

// No program may hold more values than this on its stack.
inline constexpr int max_stack_depth = 32;

// clang-format off
SQUALL_INLINE double apply(Op op, double a) {
  switch (op) {
    case Op::negate: return -a;
    case Op::logical_not: return static_cast<double>(a == 0);
    case Op::abs: return std::fabs(a);
    case Op::sign: return std::fabs(a) > 0 ? std::copysign(1.0, a) : a;
    case Op::sqrt: return std::sqrt(a);
    case Op::cbrt: return std::cbrt(a);
    case Op::exp: return std::exp(a);
    case Op::exp2: return std::exp2(a);
    case Op::expm1: return std::expm1(a);
    case Op::log: return std::log(a);
    case Op::log2: return std::log2(a);
    case Op::log10: return std::log10(a);
    case Op::log1p: return std::log1p(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    case Op::atanh: return std::atanh(a);
    case Op::erf: return std::erf(a);
    case Op::erfc: return std::erfc(a);
    case Op::tgamma: return std::tgamma(a);
    case Op::lgamma: return std::lgamma(a);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::round: return std::round(a);
    default: return std::trunc(a);
  }
}

// min and max propagate NaN, unlike C's fmin and fmax, so that an invalid value is noticed.
SQUALL_INLINE double apply(Op op, double a, double b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return b == 2 ? a * a : std::pow(a, b);
    case Op::min: return a < b || std::isnan(a) ? a : b;
    case Op::max: return a > b || std::isnan(a) ? a : b;
    case Op::atan2: return std::atan2(a, b);
    case Op::hypot: return std::hypot(a, b);
    case Op::fmod: return std::fmod(a, b);
    case Op::remainder: return std::remainder(a, b);
    case Op::copysign: return std::copysign(a, b);
    case Op::less: return static_cast<double>(a < b);
    case Op::less_equal: return static_cast<double>(a <= b);
    case Op::greater: return static_cast<double>(a > b);
    case Op::greater_equal: return static_cast<double>(a >= b);
    case Op::equal: return static_cast<double>(a == b);
    case Op::not_equal: return static_cast<double>(a != b);
    case Op::logical_and: return static_cast<double>(a != 0 && b != 0);
    default: return static_cast<double>(a != 0 || b != 0);
  }
}
// clang-format on

// Not inlined, as it holds the whole maths library.
template <class... Operands>
SQUALL_PORTABLE __attribute__((noinline)) double apply_any(Op op, Operands... operands) {
  return squall::apply(op, operands...);
}

// Values at several points. The interpreter takes each instruction for all of them at once, which
// shares the cost of decoding it and lets a CPU vectorise.
template <int Width>
using Lanes = std::array<double, Width>;

// result[n] = op(operands[n]...), with a loop of its own for each of the Cheap operations.
template <Op... Cheap, class Values, class... Operands>
SQUALL_INLINE void apply_to_lanes(Op op, Values& result, const Operands&... operands) {
  const auto as_constant = [&](auto cheap) SQUALL_INLINE_LAMBDA {
    if (op != cheap) return false;
    for (std::size_t n = 0; n < result.size(); ++n)
      result[n] = squall::apply(cheap, operands[n]...);
    return true;
  };
  if ((as_constant(std::integral_constant<Op, Cheap>{}) || ...)) return;
  for (std::size_t n = 0; n < result.size(); ++n) result[n] = apply_any(op, operands[n]...);
}

// load(variable, lanes) gives a variable's values.
template <int Width, class Load>  // NOLINTNEXTLINE(*-cognitive-complexity): a branch to each kind
SQUALL_INLINE Lanes<Width> interpret_lanes(const Instruction* code, int size, const Load& load) {
  using enum Op;
  std::array<Lanes<Width>, max_stack_depth> stack;  // all but the top value
  int depth = 0;
  Lanes<Width> top{};
  for (int n = 0; n < size; ++n) {
    const Instruction& next = code[n];
    const int operands = operand_count(next.op);
    if (next.op == constant && next.value == 2 && n + 1 < size && code[n + 1].op == power) {
      for (double& lane : top) lane *= lane;
      ++n;
    } else if (next.op == constant) {
      stack[depth++] = top;
      const double value = next.value;
      for (double& lane : top) lane = value;
    } else if (next.op == variable) {
      stack[depth++] = top;
      load(next.variable, top);
    } else if (next.op == look_up) {
      for (double& lane : top) lane = (*next.table)(lane);
    } else if (operands == 1) {
      apply_to_lanes<negate, abs, sqrt>(next.op, top, top);
    } else if (operands == 2) {
      apply_to_lanes<multiply, add, subtract, divide, min, max, less, greater>(next.op, top,
                                                                               stack[--depth], top);
    } else {
      depth -= 2;
      for (int lane = 0; lane < Width; ++lane) {
        top[lane] = stack[depth][lane] != 0 ? stack[depth + 1][lane] : top[lane];
      }
    }
  }
  return top;
}

// At one point. Not inlined, as a stencil may call it many times.
SQUALL_PORTABLE __attribute__((noinline)) inline double interpret(const Instruction* code, int size,
                                                                  const double* variables) {
  return interpret_lanes<1>(
      code, size, [&](int variable, Lanes<1>& value) { value[0] = variables[variable]; })[0];
}

// A view of a program in a device's memory. A Formula with no code evaluates to `constant`.
struct Formula {
  const Instruction* code = nullptr;
  int size = 0;
  double constant = 0;

  [[nodiscard]] SQUALL_INLINE bool varies() const { return size > 0; }
  SQUALL_INLINE double operator()(const Variables& variables) const {
    return varies() ? interpret(code, size, variables.data()) : constant;
  }
};

}  // namespace squall

// How the operations of kernels/core/formula.hpp are spelt in an expression.
#pragma once

#include <array>
#include <string_view>

#include "kernels/core/formula.hpp"

namespace squall::input {

struct Spelling {
  std::string_view text;
  Op op;
  int precedence = 0;  // of an infix operator; a higher one binds more tightly
};

inline constexpr int comparison_precedence = 4;
inline constexpr int prefix_precedence = 7;  // -x^2 is -(x^2)

// clang-format off
inline constexpr auto infix_operators = std::to_array<Spelling>({
    {"||", Op::logical_or, 1},
    {"&&", Op::logical_and, 2},
    {"==", Op::equal, 3}, {"!=", Op::not_equal, 3},
    {"<", Op::less, 4}, {"<=", Op::less_equal, 4}, {">", Op::greater, 4},
    {">=", Op::greater_equal, 4},
    {"+", Op::add, 5}, {"-", Op::subtract, 5},
    {"*", Op::multiply, 6}, {"/", Op::divide, 6},
    {"^", Op::power, 8}, {"**", Op::power, 8},
});

inline constexpr auto functions = std::to_array<Spelling>({
    {"abs", Op::abs}, {"sign", Op::sign}, {"min", Op::min}, {"max", Op::max},
    {"sqrt", Op::sqrt}, {"cbrt", Op::cbrt}, {"pow", Op::power}, {"hypot", Op::hypot},
    {"exp", Op::exp}, {"exp2", Op::exp2}, {"expm1", Op::expm1},
    {"log", Op::log}, {"log2", Op::log2}, {"log10", Op::log10}, {"log1p", Op::log1p},
    {"sin", Op::sin}, {"cos", Op::cos}, {"tan", Op::tan},
    {"asin", Op::asin}, {"acos", Op::acos}, {"atan", Op::atan}, {"atan2", Op::atan2},
    {"sinh", Op::sinh}, {"cosh", Op::cosh}, {"tanh", Op::tanh},
    {"asinh", Op::asinh}, {"acosh", Op::acosh}, {"atanh", Op::atanh},
    {"erf", Op::erf}, {"erfc", Op::erfc}, {"tgamma", Op::tgamma}, {"lgamma", Op::lgamma},
    {"floor", Op::floor}, {"ceil", Op::ceil}, {"round", Op::round}, {"trunc", Op::trunc},
    {"fmod", Op::fmod}, {"remainder", Op::remainder}, {"copysign", Op::copysign},
    {"fabs", Op::abs}, {"fmin", Op::min}, {"fmax", Op::max},
});

// The operations that have a syntax of their own.
inline constexpr auto special_operators = std::to_array<Spelling>({
    {"(-)", Op::negate}, {"!", Op::logical_not}, {"?:", Op::select},
});
// clang-format on

}  // namespace squall::input

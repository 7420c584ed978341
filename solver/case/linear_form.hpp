// Recognises expressions that are linear in the velocity.
#pragma once

#include <array>
#include <optional>

#include "solver/case/expression.hpp"

namespace squall {

// A constant plus constant multiples of u, v and w.
struct LinearForm {
  double constant = 0;
  std::array<double, 3> per_velocity{};
};

// Empty unless the expression combines constants, u, v and w by sums and finite factors alone.
std::optional<LinearForm> linear_form(const Expression& expression);

// Whether the expression's derivatives by u, v and w depend on the position alone.
bool has_steady_velocity_derivatives(const Expression& expression);

}  // namespace squall

// How a body moves, as the user gave it.
#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include "kernels/core/vector.hpp"
#include "solver/case/expression.hpp"

namespace squall {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

// Arrays of six are by freedom: along x, y and z, and then about them.
inline constexpr std::array freedom_names{"x", "y", "z", "rotate_x", "rotate_y", "rotate_z"};

// Angles are in radians. The body is turned about the fixed x, y and z in turn, through the pivot,
// and then shifted.
struct Motion {
  std::array<Expression, 6> shift;  // in t, of the freedoms that are not free
  Point pivot{};
  std::array<bool, 6> is_free{};
  // Of a free body. It has a density or a mass. Without an inertia, that is spread evenly.
  std::optional<double> density;
  std::optional<double> mass;
  std::optional<Point> inertia;  // about x, y and z through the centroid
  Point gravity{};
  std::array<double, 6> stiffness{};
  std::array<double, 6> damping{};
  std::array<double, 6> velocity{};  // at the start

  [[nodiscard]] double mass_of(double volume) const {
    return mass.value_or(density.value_or(0) * volume);
  }
  [[nodiscard]] bool any_free() const { return std::ranges::count(is_free, true) > 0; }
  [[nodiscard]] bool uses(int freedom) const {
    return is_free[freedom] || shift[freedom] != Expression{};
  }
  [[nodiscard]] bool is_hinged() const { return !uses(0) && !uses(1) && !uses(2); }
  // Whether a line along the axis may come to point another way.
  [[nodiscard]] bool turns(int axis) const {
    return uses(3 + (axis + 1) % 3) || uses(3 + (axis + 2) % 3);
  }
  // Whether each point of the body keeps its coordinate along the axis.
  [[nodiscard]] bool keeps(int axis) const { return !uses(axis) && !turns(axis); }
};

// From where the case file puts a body to where it is.
struct Displacement {
  Matrix rotation{};
  Point shift{};

  [[nodiscard]] Point operator()(const Point& at_rest) const {
    Point moved = rotation.times(at_rest);
    add_to(moved, shift);
    return moved;
  }
};

}  // namespace squall

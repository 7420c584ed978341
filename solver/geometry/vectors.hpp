// Points as vectors.
#pragma once

#include <cmath>

#include "solver/case/case.hpp"

namespace squall {

inline Point difference(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline void add_to(Point& sum, const Point& a, double factor = 1) {
  for (int axis = 0; axis < 3; ++axis) sum[axis] += factor * a[axis];
}
inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double norm(const Point& a) { return std::sqrt(dot(a, a)); }

}  // namespace squall

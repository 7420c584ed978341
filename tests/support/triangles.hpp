// Surfaces for the tests, as three corners for each triangle.
#pragma once

#include <cmath>
#include <vector>

#include "io/geometry/pose.hpp"
#include "tests/support/geometry.hpp"

namespace squall::test {

using Corners = std::vector<Point>;

inline void add_quad(Corners& corners, const std::array<Point, 4>& quad) {
  for (const int n : {0, 1, 2, 0, 2, 3}) corners.push_back(quad[n]);
}

// Facing outwards, side after side from x_min on. Each has `cuts` by `cuts` quadrilaterals.
inline Corners box_corners(const Extent& box, int cuts = 1) {
  Corners corners;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const int a = (axis + 2 - side % 2) % 3;
    const int b = (axis + 1 + side % 2) % 3;
    const auto at = [&](double i, double j) {
      Point point = side % 2 == 0 ? box.min : box.max;
      point[a] = std::lerp(box.min[a], box.max[a], i / cuts);
      point[b] = std::lerp(box.min[b], box.max[b], j / cuts);
      return point;
    };
    for (int i = 0; i < cuts; ++i) {
      for (int j = 0; j < cuts; ++j) {
        add_quad(corners, {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
      }
    }
  }
  return corners;
}

inline Corners ball_corners(const Point& center, double radius, int cuts) {
  Corners corners = box_corners({{-1, -1, -1}, {1, 1, 1}}, cuts);
  for (Point& corner : corners) {
    const double length = std::hypot(corner[0], corner[1], corner[2]);
    for (int axis = 0; axis < 3; ++axis)
      corner[axis] = center[axis] + radius * corner[axis] / length;
  }
  return corners;
}

inline Corners joined(Corners a, const Corners& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

inline Corners inside_out(const Corners& corners) { return {corners.rbegin(), corners.rend()}; }

// The unit cube with this surface as its body, rounded as a file would have it.
inline Case cube_with(Corners corners, int n, const Pose& placement = {}) {
  for (Point& corner : corners) {
    for (double& coordinate : corner) {
      const volatile auto rounded = static_cast<float>(coordinate);
      coordinate = rounded;
    }
  }
  Case setup = unit_box(3, n, {});
  setup.bodies.emplace_back().shape = place_surface(std::move(corners), placement, setup.mesh);
  return setup;
}

}  // namespace squall::test

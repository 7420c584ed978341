// Areas and volumes, as the lines through the cells' centres give them.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "kernels/core/index.hpp"
#include "solver/geometry/shape.hpp"

namespace squall {

inline double cell_width(const Mesh& mesh, int axis, int i) {
  return mesh.faces[axis][i + 1] - mesh.faces[axis][i];
}

inline double face_area(const Mesh& mesh, const Index& cell, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  return cell_width(mesh, a, cell[a]) * cell_width(mesh, b, cell[b]);
}

// The cell that holds a position, or the nearest.
inline int cell_at(std::span<const double> faces, double at) {
  const auto above = std::upper_bound(faces.begin() + 1, faces.end() - 1, at);
  return static_cast<int>(above - faces.begin()) - 1;
}

// What a span adds to the solid volume between these faces, for each unit of area across its line.
// The volume is the staircase of solid centres, with each step moved to where the surface cuts the
// line through it. The axes share that move by the squares of the normal, which sum to one.
inline double volume_share(const Chord& span, int axis, std::span<const double> faces) {
  const auto reach = [&](const Crossing& crossing) {
    const double at = std::clamp(crossing.at, faces.front(), faces.back());
    const int i = cell_at(faces, at);
    const double step = at < std::midpoint(faces[i], faces[i + 1]) ? faces[i] : faces[i + 1];
    return (axis == 0 ? step - faces.front() : 0) + crossing.normal * crossing.normal * (at - step);
  };
  return reach(span.leave) - reach(span.enter);
}

}  // namespace squall

// Where a line along an axis passes through a triangle.
#pragma once

#include <optional>

#include "solver/geometry/surface.hpp"

namespace squall {

struct Piercing {
  Crossing crossing;
  int entry = 0;  // 1 if the line goes in at the triangle's front, -1 if at its back
};

// A line through an edge or a vertex passes on one side of it, and on the same side for each of its
// triangles: the tests are exact, and ties are broken as if the line were moved a little
// (Edelsbrunner and Mücke's simulation of simplicity).
std::optional<Piercing> pierce(const Surface& surface, const Triangle& triangle, int axis,
                               const Point& through);

}  // namespace squall

// A solid, known by where it lies along lines parallel to the axes. All is in the user's axes.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

// A box, which may be endless.
struct Extent {
  Point min{};
  Point max{};

  [[nodiscard]] double length(int axis) const { return max[axis] - min[axis]; }
  [[nodiscard]] double longest() const { return std::max({length(0), length(1), length(2)}); }

  void include(const Point& point) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = std::min(min[axis], point[axis]);
      max[axis] = std::max(max[axis], point[axis]);
    }
  }
  [[nodiscard]] Extent grown(double by) const {
    return {{min[0] - by, min[1] - by, min[2] - by}, {max[0] + by, max[1] + by, max[2] + by}};
  }
};

// It holds nothing until a point is included.
inline constexpr Extent no_extent = [] {
  constexpr double far = std::numeric_limits<double>::infinity();
  return Extent{{far, far, far}, {-far, -far, -far}};
}();

// The plane of a 2D mesh is z = 0.
inline Extent extent_of(const Mesh& mesh) {
  Extent extent;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    extent.min[axis] = mesh.faces[axis].front();
    extent.max[axis] = mesh.faces[axis].back();
  }
  return extent;
}

struct Line {
  int axis = 0;
  Point through{};    // its entry along `axis` does not matter
  double margin = 0;  // what is this near to a solid belongs to it, whatever round-off says
};

struct Crossing {
  double at = 0;
  double normal = 1;  // the size of the unit normal's component along the line
};

struct Chord {
  Crossing enter;
  Crossing leave;
};

// Any number of threads may use a shape at once.
class Shape {
 public:
  Shape() = default;
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  virtual ~Shape() = default;

  [[nodiscard]] virtual Extent bounds() const = 0;
  // The solid parts of the line, in order and apart.
  [[nodiscard]] virtual std::vector<Chord> spans(const Line& line) const = 0;
};

}  // namespace squall

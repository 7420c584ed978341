#include "solver/immersed/pivot.hpp"

#include <numeric>

#include "solver/geometry/shape.hpp"

namespace squall {

Point pivot_of(const Case& setup, const Body& body) {
  const Extent bounds = body.shape->bounds();
  Point pivot = body.center;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (setup.is_periodic(axis) && bounds.length(axis) <= (1 + 1e-6) * setup.mesh.length(axis)) {
      pivot[axis] = std::midpoint(bounds.min[axis], bounds.max[axis]);
    }
  }
  return pivot;
}

}  // namespace squall

// Finds the grid points in and beside the bodies.
#pragma once

#include <vector>

#include "kernels/immersed/body_cell.hpp"
#include "solver/case/axes.hpp"

namespace squall {

struct VoxelisedBodies {
  // Every cell of the slab that has a point with wall_coefficient above 0 or a blocked face, or
  // whose upper face has such a point, in the order of memory. None depends on the number of ranks.
  std::vector<BodyCell> cells;
  double volume = 0;  // of the bodies' union within the slab, to second order
};

VoxelisedBodies voxelise_bodies(const Case& setup, const Axes& axes, const Slab& slab);

}  // namespace squall

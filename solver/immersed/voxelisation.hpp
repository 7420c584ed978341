// Finds the grid points in and beside the bodies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kernels/immersed/body_cell.hpp"
#include "solver/case/axes.hpp"

namespace squall {

struct VoxelisedBodies {
  // In memory order, every cell whose centre or one of whose faces has a wall coefficient above 0,
  // which solid points have too. A cell's entry does not depend on which others were asked for.
  std::vector<BodyCell> cells;
  double volume = 0;  // of the bodies' union within the cells asked for, to second order
};

// `box` is by internal axis. The planes of the result count from the first of the box or slab.
VoxelisedBodies voxelise_bodies(const Case& setup, const Axes& axes, const Box& box);
VoxelisedBodies voxelise_bodies(const Case& setup, const Axes& axes, const Slab& slab);

// For each body, the indices of the cells that it acts on.
std::vector<std::vector<std::int64_t>> sort_by_body(const std::vector<BodyCell>& cells,
                                                    std::size_t bodies);

// The bytes of a slab's cells and of those indices. Exact for up to 65,536 cells; a
// larger slab is scaled from an evenly spread sample, so that the answer is quick on any mesh.
std::size_t body_list_bytes(const Case& setup, const Axes& axes, const Slab& slab);

}  // namespace squall

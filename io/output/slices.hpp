// What a snapshot or a slice takes of a simulation. A snapshot is a slice that cuts no axis.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/simulation.hpp"

namespace squall {

// With one cell along each axis that it cuts.
Mesh slice_mesh(const Mesh& mesh, const Slice& slice);

// As they lie in its files. The block is empty on a rank that holds none of its cells.
std::vector<ArrayInfo> slice_arrays(const Case& setup, const Slice& slice,
                                    const Simulation& simulation);

// One of those as a block of the simulation's whole array.
ArrayInfo source_of(ArrayInfo array, const Slice& slice);

}  // namespace squall

// What a snapshot or a slice takes of a simulation. A snapshot is a slice that cuts no axis.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/simulation.hpp"

namespace squall {

// The mesh of a slice, with one cell along each axis that the slice cuts.
Mesh slice_mesh(const Mesh& mesh, const Slice& slice);

// The arrays of a slice, shaped as in its files. A rank with none of its cells has an empty block.
std::vector<ArrayInfo> slice_arrays(const Case& setup, const Slice& slice,
                                    const Simulation& simulation);

// One of the slice_arrays() as a block of the simulation's whole array.
ArrayInfo source_of(ArrayInfo array, const Slice& slice);

}  // namespace squall

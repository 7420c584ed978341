// How a value at a point follows from the grid points around it.
#pragma once

#include <vector>

#include "kernels/core/index.hpp"
#include "solver/case/case.hpp"

namespace squall {

struct ProbeWeight {
  // In the user's axes and the whole mesh. Past a closed end it may be the ghost, -1 or the number
  // of cells; along a periodic axis it is wrapped.
  Index cell;
  double weight;
};

// `component` is a user's axis, for that velocity on the faces, or -1 for the cell centres. Centre
// values near a body come from fluid cells alone, so a probe may lie on a surface. Without
// `use_ghosts` the same holds at closed ends, for the pressure, whose ghosts only mirror it.
// A velocity is 0 on a surface, where it may have no weights at all.
std::vector<ProbeWeight> probe_weights(const Case& setup, const Point& at, int component,
                                       bool use_ghosts);

}  // namespace squall

// A formula that tests for physical boundaries does not vectorise. Most cells touch none, and take
// the same formula on a grid that the compiler knows to have none.
#pragma once

#include <algorithm>

#include "kernels/core/grid.hpp"

namespace squall::cpu {

// Call this on a local copy of the grid, so that the compiler can drop the tests.
template <class Real>
SQUALL_INLINE void ignore_boundaries(Grid<Real>& grid) {
  SQUALL_UNROLL
  for (int face = 0; face < 6; ++face) grid.axis[face / 2].edge[face % 2] = Edge::wrap;
}

// A range of a strip's cells, counted from the strip's first.
struct Stretch {
  int from = 0;
  int to = 0;
};

// The part of a strip that has at least `layers` cells between it and any boundary.
template <class Real>
Stretch clear_of_boundaries(const Grid<Real>& grid, const Index& first, int length,
                            int layers = 1) {
  Box clear = grid.layout.interior();
  for (int d = 0; d < 3; ++d) {
    if (grid.axis[d].edge[0] == Edge::physical) clear.low[d] += layers;
    if (grid.axis[d].edge[1] == Edge::physical) clear.high[d] -= layers;
    if (d > 0 && (first[d] < clear.low[d] || first[d] >= clear.high[d])) return {};
  }
  const int from = std::max(clear.low[0] - first[0], 0);
  const int to = std::min(clear.high[0] - first[0], length);
  return from < to ? Stretch{from, to} : Stretch{};
}

}  // namespace squall::cpu

// A formula that tests for physical boundaries does not vectorise. Most cells touch none, and take
// the same formula on a grid that the compiler knows to have none.
#pragma once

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

template <class Real>
Stretch clear_of_boundaries(const Grid<Real>& grid, const Index& first, int length) {
  for (int d = 1; d < 3; ++d) {
    if (grid.spans(d) && (grid.touches(d, 0, first[d]) || grid.touches(d, 1, first[d]))) return {};
  }
  const int from = grid.touches(0, 0, first[0]) ? 1 : 0;
  const int to = grid.touches(0, 1, first[0] + length - 1) ? length - 1 : length;
  return from < to ? Stretch{from, to} : Stretch{};
}

}  // namespace squall::cpu

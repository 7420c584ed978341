// Merges the accumulators that all ranks have sent, in their order, so that each gets the same
// bits.
#pragma once

#include "kernels/core/index.hpp"

namespace squall {

// Launch over a single cell.
template <class Accumulator>
struct MergeRanks {
  const Accumulator* by_rank;
  int ranks;
  Accumulator* result;

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    Accumulator total{};
    for (int rank = 0; rank < ranks; ++rank) total.merge(by_rank[rank]);
    *result = total;
  }
};

}  // namespace squall

// Merges tallies on the device, in an order that is the same in every run.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/gpu/launch.cuh"

namespace squall::gpu {

struct MergeTwo {
  template <class Tally>
  SQUALL_INLINE Tally operator()(Tally first, const Tally& second) const {
    first.merge(second);
    return first;
  }
};

// Of all threads of the block; the first gets the result.
template <int Threads, class Tally>
__device__ Tally merge_block(const Tally& mine) {
  using Reduction = cub::BlockReduce<Tally, Threads>;
  __shared__ typename Reduction::TempStorage storage;
  return Reduction(storage).Reduce(mine, MergeTwo{});
}

template <class Tally>
__global__ void __launch_bounds__(Cover::threads)
    merge_kernel(const Tally* tallies, unsigned count, Tally* total) {
  follow_previous_kernel();
  Tally mine{};
  for (unsigned n = threadIdx.x; n < count; n += Cover::threads) mine.merge(tallies[n]);
  const Tally all = merge_block<Cover::threads>(mine);
  if (threadIdx.x == 0) *total = all;
}

template <class Tally>
void merge_tallies(const Queue& queue, const Tally* tallies, unsigned count, Tally* total) {
  launch_blocks(queue, merge_kernel<Tally>, {1, Cover::threads}, tallies, count, total);
}

}  // namespace squall::gpu

// Merges accumulators on the GPU, in an order that is the same in every run.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/gpu/launch.cuh"

namespace squall::gpu {

struct MergeTwo {
  template <class Accumulator>
  SQUALL_INLINE Accumulator operator()(Accumulator first, const Accumulator& second) const {
    first.merge(second);
    return first;
  }
};

// Merges the accumulators of all threads in the block. Only thread 0 gets the result.
template <int Threads, class Accumulator>
__device__ Accumulator merge_block(const Accumulator& mine) {
  using Reduction = cub::BlockReduce<Accumulator, Threads>;
  __shared__ typename Reduction::TempStorage storage;
  return Reduction(storage).Reduce(mine, MergeTwo{});
}

template <class Accumulator>
__global__ void __launch_bounds__(LaunchGrid::threads)
    merge_kernel(const Accumulator* partial_sums, unsigned count, Accumulator* total) {
  follow_previous_kernel();
  Accumulator mine{};
  for (unsigned n = threadIdx.x; n < count; n += LaunchGrid::threads) mine.merge(partial_sums[n]);
  const Accumulator all = merge_block<LaunchGrid::threads>(mine);
  if (threadIdx.x == 0) *total = all;
}

template <class Accumulator>
void merge_blocks(const Queue& queue, const Accumulator* partial_sums, unsigned count,
                  Accumulator* total) {
  launch_blocks(queue, merge_kernel<Accumulator>, {1, LaunchGrid::threads}, partial_sums, count,
                total);
}

}  // namespace squall::gpu

// The GPU's side of the Launcher.
#pragma once

#include <algorithm>
#include <numeric>

#include "kernels/core/launcher.hpp"
#include "kernels/gpu/merge.cuh"

namespace squall::gpu {

template <class Kernel>
void for_each(const Context& context, const Region& region, const Kernel& kernel) {
  launch(context.queue, region, kernel);
}

template <class Reduction>
__global__ void __launch_bounds__(LaunchGrid::threads)
    reduction_kernel(const __grid_constant__ LaunchGrid launch_grid,
                     const __grid_constant__ Reduction reduction,
                     typename Reduction::Accumulator* by_block) {
  follow_previous_kernel();
  typename Reduction::Accumulator mine{};
  for (unsigned block = blockIdx.x; block < launch_grid.blocks(); block += gridDim.x) {
    launch_grid.locate(block, static_cast<int>(threadIdx.x),
                       [&](const Index& cell, int box) { reduction(cell, box, mine); });
  }
  const auto all = merge_block<LaunchGrid::threads>(mine);
  if (threadIdx.x == 0) by_block[blockIdx.x] = all;
}

// Each block leaves an accumulator. They are merged where the result is wanted.
template <class Reduction>
void reduce(const Context& context, const Reduction& reduction,
            typename Reduction::Accumulator* result, bool is_on_host) {
  using Accumulator = Reduction::Accumulator;
  static_assert(sizeof(Accumulator) <= largest_accumulator);
  const LaunchGrid launch_grid(reduction.region());
  const unsigned blocks = std::min(launch_grid.blocks(), most_reduction_blocks);
  auto* by_block = static_cast<Accumulator*>(is_on_host ? context.host_accumulators
                                                        : context.device_accumulators);
  if (blocks > 0) {
    launch_blocks(context.queue, reduction_kernel<Reduction>, {blocks, LaunchGrid::threads},
                  launch_grid, reduction, by_block);
  }
  if (!is_on_host) return merge_blocks(context.queue, by_block, blocks, result);
  if (blocks > 0) context.queue.wait();
  *result = std::accumulate(by_block, by_block + blocks, Accumulator{}, MergeTwo{});
}

}  // namespace squall::gpu

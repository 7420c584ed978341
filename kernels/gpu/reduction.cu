#include "kernels/gpu/reduction.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <algorithm>
#include <span>

#include "kernels/gpu/merge.cuh"
#include "kernels/gpu/stage/flow_reduction.hpp"
#include "kernels/gpu/stage/tiles.hpp"

namespace squall::gpu {
namespace {

constexpr unsigned most_blocks = 2048;
constexpr std::size_t largest_accumulator = 128;  // bytes

template <class Chosen>
__global__ void __launch_bounds__(LaunchGrid::threads)
    reduction_kernel(const __grid_constant__ LaunchGrid launch_grid,
                     const __grid_constant__ Chosen reduction,
                     typename Chosen::Accumulator* by_block) {
  follow_previous_kernel();
  typename Chosen::Accumulator mine{};
  for (unsigned block = blockIdx.x; block < launch_grid.blocks(); block += gridDim.x) {
    launch_grid.locate(block, static_cast<int>(threadIdx.x),
                       [&](const Index& cell, int box) { reduction(cell, box, mine); });
  }
  const auto all = merge_block<LaunchGrid::threads>(mine);
  if (threadIdx.x == 0) by_block[blockIdx.x] = all;
}

template <class Chosen>
std::span<const typename Chosen::Accumulator> reduce_blocks(const Queue& queue,
                                                            const Chosen& reduction, void* memory) {
  static_assert(sizeof(typename Chosen::Accumulator) <= largest_accumulator);
  const LaunchGrid launch_grid(reduction.region());
  const unsigned blocks = std::min(launch_grid.blocks(), most_blocks);
  auto* by_block = static_cast<Chosen::Accumulator*>(memory);
  if (blocks > 0) {
    launch_blocks(queue, reduction_kernel<Chosen>, {blocks, LaunchGrid::threads}, launch_grid,
                  reduction, by_block);
  }
  return {by_block, blocks};
}

template <class Real>
std::span<const FlowSums> reduce_blocks(const Queue& queue, const FlowReduction<Real>& reduction,
                                        void* memory) {
  launch(queue, reduction.grid.layout.halo(), reduction.projection());
  return reduce_flow(queue, reduction, static_cast<FlowSums*>(memory));
}

std::size_t most_accumulators(const Index& cells, const Queue& queue) {
  return std::max({most_blocks, most_marches<float>(cells, queue.multiprocessors),
                   most_marches<double>(cells, queue.multiprocessors)});
}

}  // namespace

Reducer::Reducer(Storage& storage, const Layout& layout)
    : queue_(queue_of(storage.device())),
      by_block_(storage.allocate<std::byte>(most_blocks * largest_accumulator)),
      by_block_on_host_(storage.device().allocate_host(most_accumulators(layout.cells, queue_) *
                                                       largest_accumulator)) {}

template <class Real>
void Reducer::to_host(const Reduction<Real>& reduction, void* sums) {
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        using Accumulator = Chosen::Accumulator;
        const auto blocks = reduce_blocks(queue_, chosen, by_block_on_host_.get());
        if (blocks.empty()) return;
        queue_.wait();
        *static_cast<Accumulator*>(sums) =
            thrust::reduce(thrust::host, blocks.begin(), blocks.end(), Accumulator{}, MergeTwo{});
      },
      reduction);
}

template <class Real>
void Reducer::to_device(const StepReduction<Real>& reduction, void* sums) {
  std::visit(
      [&]<class Chosen>(const Chosen& chosen) {
        const auto blocks = reduce_blocks(queue_, chosen, by_block_);
        merge_blocks(queue_, blocks.data(), static_cast<unsigned>(blocks.size()),
                     static_cast<Chosen::Accumulator*>(sums));
      },
      reduction);
}

template void Reducer::to_host(const Reduction<float>&, void*);
template void Reducer::to_host(const Reduction<double>&, void*);
template void Reducer::to_device(const StepReduction<float>&, void*);
template void Reducer::to_device(const StepReduction<double>&, void*);

}  // namespace squall::gpu

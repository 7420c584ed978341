// The integrals of the flow, from tiles in shared memory.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <type_traits>

#include "kernels/gpu/merge.cuh"
#include "kernels/gpu/stage/stage.hpp"
#include "kernels/gpu/stage/tile_column.cuh"
#include "kernels/gpu/streaming.cuh"

namespace squall::gpu {
namespace {

template <class Real, bool UniformPlanes, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    flow_kernel(const Marches marches, const __grid_constant__ FlowReduction<Real> reduction,
                FlowSums* by_block) {
  follow_previous_kernel();
  FlowSums mine;
  TileColumn<Real, FlowReduction<Real>, UniformPlanes, Shape>(reduction, marches,
                                                              reduction.eddy_viscosity)
      .each_cell([&](const auto& u, const Spacings<Real>& spacing, const Index& cell) {
        reduction.template add<Shape::extra == ExtraField::eddy_viscosity>(u, spacing, cell, mine);
        SQUALL_UNROLL
        for (int c = 0; c < 3; c += Shape::component_step) {
          store_once(reduction.projected[c] + reduction.grid.offset(cell), u(c, here()));
        }
      });
  const FlowSums all = merge_block<Shape::threads>(mine);
  if (threadIdx.x == 0) by_block[blockIdx.x] = all;
}

}  // namespace

template <class Real>
FlowSums reduce_flow(const Context& context, const FlowReduction<Real>& reduction) {
  const Queue& queue = context.queue;
  auto* by_block = static_cast<FlowSums*>(context.host_accumulators);
  const Grid<Real>& grid = reduction.grid;
  const auto in = [&]<bool UniformPlanes, class Shape>(std::bool_constant<UniformPlanes>, Shape) {
    const Marches marches = Marches::of<Shape>(grid.layout.cells, queue);
    launch_marches<Shape>(queue, flow_kernel<Real, UniformPlanes, Shape>, marches, marches.blocks(),
                          reduction, by_block);
    queue.wait();
    return thrust::reduce(thrust::host, by_block, by_block + marches.blocks(), FlowSums{},
                          MergeTwo{});
  };
  if (grid.layout.is_2d) return in(std::false_type{}, Tile2d<Real>{});
  if (reduction.eddy_viscosity != nullptr) {
    return in(std::false_type{}, SmallTile<Real, ExtraField::eddy_viscosity>{});
  }
  if (suits_large_tiles(grid, queue)) return in(std::true_type{}, LargeTile<Real>{});
  return in(std::false_type{}, SmallTile<Real>{});
}

template FlowSums reduce_flow(const Context&, const FlowReduction<float>&);
template FlowSums reduce_flow(const Context&, const FlowReduction<double>&);

}  // namespace squall::gpu

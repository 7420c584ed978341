#include "kernels/gpu/stage/flow_reduction.hpp"

#include <type_traits>

#include "kernels/gpu/merge.cuh"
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
std::span<const FlowSums> reduce_flow(const Queue& queue, const FlowReduction<Real>& reduction,
                                      FlowSums* by_block) {
  const Grid<Real>& grid = reduction.grid;
  const auto in = [&]<bool UniformPlanes, class Shape>(std::bool_constant<UniformPlanes>, Shape) {
    const Marches marches = Marches::of<Shape>(grid.layout.cells, queue.multiprocessors);
    launch_marches<Shape>(queue, flow_kernel<Real, UniformPlanes, Shape>, marches, reduction,
                          by_block);
    return std::span<const FlowSums>(by_block, marches.blocks());
  };
  if (grid.layout.is_2d) return in(std::false_type{}, Tile2d<Real>{});
  if (reduction.eddy_viscosity != nullptr) {
    return in(std::false_type{}, SmallTile<Real, ExtraField::eddy_viscosity>{});
  }
  if (suits_large_tiles(grid, queue.multiprocessors, queue.shared_bytes))
    return in(std::true_type{}, LargeTile<Real>{});
  return in(std::false_type{}, SmallTile<Real>{});
}

template std::span<const FlowSums> reduce_flow(const Queue&, const FlowReduction<float>&,
                                               FlowSums*);
template std::span<const FlowSums> reduce_flow(const Queue&, const FlowReduction<double>&,
                                               FlowSums*);

}  // namespace squall::gpu

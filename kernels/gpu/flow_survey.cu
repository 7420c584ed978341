#include "kernels/gpu/flow_survey.hpp"

#include <type_traits>

#include "kernels/gpu/merge.cuh"
#include "kernels/gpu/streaming.cuh"
#include "kernels/gpu/tile_column.cuh"

namespace squall::gpu {
namespace {

template <class Real, bool EvenPlanes, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    flow_kernel(const Marches marches, const __grid_constant__ FlowSurvey<Real> survey,
                FlowTally* by_block) {
  follow_previous_kernel();
  FlowTally mine;
  TileColumn<Real, FlowSurvey<Real>, EvenPlanes, Shape>(survey, marches, survey.eddy_viscosity)
      .each_cell([&](const auto& u, const Spacings<Real>& spacing, const Index& cell) {
        survey.template add<Shape::beside == Beside::eddy_viscosity>(u, spacing, cell, mine);
        SQUALL_UNROLL
        for (int c = 0; c < 3; c += Shape::component_step) {
          store_once(survey.projected[c] + survey.grid.offset(cell), u(c, here()));
        }
      });
  const FlowTally all = merge_block<Shape::threads>(mine);
  if (threadIdx.x == 0) by_block[blockIdx.x] = all;
}

}  // namespace

template <class Real>
std::span<const FlowTally> survey_flow(const Queue& queue, const FlowSurvey<Real>& survey,
                                       FlowTally* by_block) {
  const Grid<Real>& grid = survey.grid;
  const auto in = [&]<bool EvenPlanes, class Shape>(std::bool_constant<EvenPlanes>, Shape) {
    const Marches marches = Marches::of<Shape>(grid.layout.cells, queue.multiprocessors);
    launch_marches<Shape>(queue, flow_kernel<Real, EvenPlanes, Shape>, marches, survey, by_block);
    return std::span<const FlowTally>(by_block, marches.blocks());
  };
  if (grid.layout.flat) return in(std::false_type{}, FlatTile<Real>{});
  if (survey.eddy_viscosity != nullptr) {
    return in(std::false_type{}, SmallTile<Real, Beside::eddy_viscosity>{});
  }
  if (suits_large_tiles(grid, queue.multiprocessors, queue.shared_bytes))
    return in(std::true_type{}, LargeTile<Real>{});
  return in(std::false_type{}, SmallTile<Real>{});
}

template std::span<const FlowTally> survey_flow(const Queue&, const FlowSurvey<float>&, FlowTally*);
template std::span<const FlowTally> survey_flow(const Queue&, const FlowSurvey<double>&,
                                                FlowTally*);

}  // namespace squall::gpu

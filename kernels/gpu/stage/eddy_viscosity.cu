// The eddy viscosity of a slab, from tiles in shared memory.
#include "kernels/gpu/stage/stage.hpp"
#include "kernels/gpu/stage/tile_column.cuh"
#include "kernels/turbulence/eddy_viscosity.hpp"

namespace squall::gpu {
namespace {

template <class Real, SubgridModel Model, bool UniformPlanes, class Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    eddy_kernel(const Marches marches,
                const __grid_constant__ FindEddyViscosity<Real, Model> model) {
  follow_previous_kernel();
  TileColumn<Real, EddyModel<Real>, UniformPlanes, Shape>(model, marches)
      .each_cell([&](const auto& u, const Spacings<Real>& spacing, const Index& cell) {
        model.write(u, spacing, cell);
      });
}

template <bool UniformPlanes, class Shape, class Real, SubgridModel Model>
void find_in(const Queue& queue, const FindEddyViscosity<Real, Model>& model) {
  const Marches marches = Marches::of<Shape>(model.grid.layout.cells, queue);
  launch_marches<Shape>(queue, eddy_kernel<Real, Model, UniformPlanes, Shape>, marches,
                        marches.blocks(), model);
}

}  // namespace

template <class Real>
void find_eddy_viscosity(const Queue& queue, const EddyModel<Real>& model) {
  with_kernel_of(model, [&](const auto& kernel) {
    if (suits_large_tiles(model.grid, queue)) {
      find_in<true, LargeTile<Real>>(queue, kernel);
    } else {
      find_in<false, SmallTile<Real>>(queue, kernel);
    }
  });
}

template void find_eddy_viscosity(const Queue&, const EddyModel<float>&);
template void find_eddy_viscosity(const Queue&, const EddyModel<double>&);

}  // namespace squall::gpu

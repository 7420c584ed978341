#include "kernels/gpu/stage/eddy_viscosity.hpp"

#include "kernels/gpu/stage/tile_column.cuh"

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
  launch_marches<Shape>(queue, eddy_kernel<Real, Model, UniformPlanes, Shape>,
                        Marches::of<Shape>(model.grid.layout.cells, queue.multiprocessors), model);
}

}  // namespace

template <class Real, SubgridModel Model>
void find_eddy_viscosity(const Queue& queue, const FindEddyViscosity<Real, Model>& model) {
  if (suits_large_tiles(model.grid, queue.multiprocessors, queue.shared_bytes)) {
    find_in<true, LargeTile<Real>>(queue, model);
  } else {
    find_in<false, SmallTile<Real>>(queue, model);
  }
}

template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<float, SubgridModel::smagorinsky>&);
template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<double, SubgridModel::smagorinsky>&);
template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<float, SubgridModel::wale>&);
template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<double, SubgridModel::wale>&);
template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<float, SubgridModel::vreman>&);
template void find_eddy_viscosity(const Queue&,
                                  const FindEddyViscosity<double, SubgridModel::vreman>&);

}  // namespace squall::gpu

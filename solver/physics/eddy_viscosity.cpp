#include "solver/physics/eddy_viscosity.hpp"

#include <cmath>

#include "solver/case/metrics.hpp"
#include "solver/parallel/halo.hpp"

namespace squall {

template <class Real>
EddyViscosity<Real>::EddyViscosity(const Case& setup, State<Real>& state)
    : state_(state), kind_(setup.turbulence.model) {
  if (!setup.has_eddy_viscosity()) return;
  const Grid<Real>& grid = state.grid;
  drag_ = state.storage.template allocate<WallDrag>(1);
  model_.grid = grid;
  model_.current = read_only(state.velocity[0]);
  model_.potential = state.potential;
  model_.control = state.control;
  model_.constant = static_cast<Real>(setup.turbulence.constant);
  model_.drag = drag_;
  model_.eddy = state.new_field();
  for (int d = 0; d < 3; ++d) {
    const int axis = state.axes.user[d];
    const AxisMetrics line(setup, axis);
    model_.filter[d] = state.storage.template upload_as<Real>(
        tabulate(d == slab_axis ? grid.first_plane : 0, grid.cells(d),
                 [&](int i) { return std::pow(line.width(i), 2.0 / 3); }));
    for (int side = 0; side < 2; ++side) {
      const Boundary& boundary = setup.boundary[axis][side];
      if (boundary.kind != BoundaryKind::wall) continue;
      is_wall_[d][side] = grid.axis[d].edge[side] == Edge::physical;
      model_.is_modelled[d][side] = boundary.log_law;
      if (setup.viscosity == 0) continue;
      model_.per_drag[2 * d + side] =
          setup.mesh.length(axis) / (setup.mesh.volume() * setup.viscosity * setup.viscosity);
    }
  }
}

template <class Real>
void EddyViscosity<Real>::update(double fraction) {
  if (model_.eddy == nullptr) return;
  const Grid<Real>& grid = state_.grid;
  Backend<Real>& backend = *state_.backend;
  const NearWallFlow<Real> near_walls{
      grid,    state_.unprojected(), state_.given.walls, model_.is_modelled, state_.given.viscosity,
      fraction};
  if (kind_ == SubgridModel::smagorinsky) {
    const Region walls = grid.boundary_cells([&](int d, int side) { return is_wall_[d][side]; });
    backend.reduce_into(drag_, WallDragReduction<Real>{near_walls, walls});
    state_.communicator.all_reduce(drag_);
  }
  find_interior();
  backend.for_each(
      state_.bodies.region(),
      ClearEddyViscosityAtBodies<Real>{grid.layout.strides, state_.bodies.cells(), model_.eddy});
  backend.for_each(
      grid.boundary_cells([&](int d, int side) { return model_.is_modelled[d][side]; }),
      ModelWalls<Real>{near_walls, model_.eddy});
  start_halo_exchange<Real>(state_.communicator, grid, {{model_.eddy, 1, 1}});
  state_.communicator.finish_exchange();
  backend.for_each(ghost_shell(grid, 1),
                   FillEddyGhosts<Real>{grid, is_wall_, model_.is_modelled, model_.eddy});
}

template <class Real>
void EddyViscosity<Real>::find_interior() {
  using enum SubgridModel;
  const Box cells = state_.grid.layout.interior();
  Backend<Real>& backend = *state_.backend;
  if (kind_ == smagorinsky) backend.for_each(cells, FindEddyViscosity<Real, smagorinsky>{model_});
  if (kind_ == wale) backend.for_each(cells, FindEddyViscosity<Real, wale>{model_});
  if (kind_ == vreman) backend.for_each(cells, FindEddyViscosity<Real, vreman>{model_});
}

template class EddyViscosity<float>;
template class EddyViscosity<double>;

}  // namespace squall

#include "solver/immersed/cut_faces.hpp"

#include <vector>

#include "kernels/immersed/wall_model.hpp"
#include "solver/state.hpp"

namespace squall {

template <class Real>
CutFaces<Real>::CutFaces(const Case& setup, State<Real>& state)
    : state_(state),
      results_(state.storage.template allocate<BandResult<Real>>(3 * state.bodies.band.count)) {
  for (int face = 0; face < 6; ++face) {
    is_no_slip_[face / 2][face % 2] = state.given.boundary.is_no_slip(face / 2, face % 2);
  }
  if (!setup.has_modelled_body()) return;
  std::vector<double> roughness;
  roughness.reserve(setup.bodies.size());
  for (const Body& body : setup.bodies) roughness.push_back(body.roughness);
  roughness_ = state.storage.upload(roughness);
}

template <class Real>
BandFlow<Real> CutFaces<Real>::flow() const {
  return flow(state_.bodies);
}

template <class Real>
BandFlow<Real> CutFaces<Real>::flow(const Bodies<Real>& bodies) const {
  BandFlow<Real> made{state_.grid, bodies.band, state_.unprojected(), is_no_slip_};
  made.band.apertures = state_.bodies.band.apertures;
  return made;
}

template <class Real>
void CutFaces<Real>::advance(const Stage<Real>& stage, const PressureImpulse<Real>& impulse) {
  BandFlow<Real> current = flow();
  current.state.velocity = read_only(stage.current);
  const AdvanceCutFaces<Real> kernel{current,
                                     stage.equation,
                                     stage.weights,
                                     stage.kept,
                                     state_.bodies.walls(),
                                     impulse,
                                     stage.control->rates.flow.data() + stage.number,
                                     results_};
  state_.backend->for_each(current.band.by_face(), kernel);
  if (state_.motion) state_.motion->advance_faces(kernel);
}

template <class Real>
void CutFaces<Real>::place(const Stage<Real>& stage, const PressureImpulse<Real>& impulse) {
  const Band& band = state_.bodies.band;
  state_.backend->for_each(
      band.with_dry_cells(),
      PlaceCutFaces<Real>{state_.grid, band, results_, impulse, stage.next, stage.increment});
}

template <class Real>
void CutFaces<Real>::model_walls(const Bodies<Real>& bodies, const Components<Real>& u) {
  if (roughness_ == nullptr) return;
  constexpr Halo halo{most_ghosts, most_ghosts};
  start_halo_exchange<Real>(state_.communicator, state_.grid,
                            {{u[0], halo}, {u[1], halo}, {u[2], halo}});
  state_.communicator.finish_exchanges();
  BandFlow<Real> current = flow(bodies);
  current.state.velocity = read_only(u);
  const auto model = [&](const FieldAtWalls<Real>& field, int component) {
    state_.backend->for_each(
        bodies.band.region(),
        ModelBodyWalls<Real>{current, field.walls, component, roughness_, state_.given.viscosity});
  };
  for (int c = 0; c < 3; ++c) model(bodies.velocity[c], c);
  for (const FieldAtWalls<Real>& scalar : bodies.scalars) model(scalar, no_component);
}

template <class Real>
void CutFaces<Real>::admit(bool holds_fluxes) {
  state_.backend->for_each(state_.bodies.band.by_face(),
                           AdmitCutFaces<Real>{flow(), holds_fluxes, results_});
  Stage<Real> stage;
  stage.next = state_.velocity;
  place(stage, state_.projection->impulse(state_.control, 0));
  state_.fill_ghosts_of_state();
}

template class CutFaces<float>;
template class CutFaces<double>;

}  // namespace squall

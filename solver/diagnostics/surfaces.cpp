#include "solver/diagnostics/surfaces.hpp"

#include "kernels/diagnostics/sample.hpp"
#include "solver/geometry/scene.hpp"

namespace squall {
namespace {

constexpr Halo contact_halo{2, 2};  // the reach of a FacetLink

}  // namespace

template <class Real>
Surfaces<Real>::Surfaces(const Case& setup, State<Real>& state, Scalars<Real>& scalars)
    : setup_(setup), state_(state), scalars_(scalars), total_fluxes_(scalars.count()) {
  if (state.motion) moving_.emplace(setup, state);
  const std::int64_t count = state.bodies.facet_count() + (moving_ ? moving_->facet_count() : 0);
  pressure_ = state.storage.template allocate<double>(count);
  shear_ = state.storage.template allocate<double>(3 * count);
  for (int n = 0; n < scalars.count(); ++n)
    fluxes_.push_back(state.storage.template allocate<double>(count));
}

// A contact that a moving body has covered is no longer in the band, but a facet may read it.
template <class Real>
void Surfaces<Real>::clear_covered(Real* field) const {
  if (!moving_ || field == nullptr) return;
  state_.backend->for_each(
      state_.fixed_bodies.band.region(),
      ClearBandCells<Real>{state_.grid.layout.strides, state_.fixed_bodies.band.cells, field});
}

template <class Real>
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes them
void Surfaces<Real>::cover(double* values, int components) const {
  if (!moving_) return;
  state_.backend->for_each(
      all_facets(),
      CoverFixedFacets{state_.grid.layout.strides, state_.bodies.band.facets, state_.bodies.volumes,
                       state_.fixed_bodies.volumes, components, values});
}

template <class Real>
void Surfaces<Real>::find_pressure(const Real* field, double level, bool with_moving) {
  state_.backend->for_each(all_facets(), FindFacetPressure<Real>{state_.grid, state_.bodies.band,
                                                                 field, level, pressure_});
  cover(pressure_);
  if (moving_ && with_moving) moving_->find_pressure(field, level, moving_part(pressure_));
}

template <class Real>
void Surfaces<Real>::find_shear(bool with_moving) {
  if (moving_ && with_moving) moving_->find_shear(setup_.density, moving_part(shear_, 3));
  if (state_.bodies.cut->facets().empty()) return;
  const Bodies<Real>& bodies = state_.bodies;
  const auto loan = state_.scratch.borrow_vector();
  const Components<Real> stresses = loan.get();
  for (Real* field : stresses) clear_covered(field);
  state_.backend->for_each(bodies.band.by_face(),
                           FindContactStresses<Real>{state_.cut_faces->flow(), bodies.walls(),
                                                     state_.given.viscosity, stresses});
  const auto exchange = [&](Halo halo) {
    start_halo_exchange<Real>(state_.communicator, state_.grid,
                              {{stresses[0], halo}, {stresses[1], halo}, {stresses[2], halo}});
    state_.communicator.finish_exchanges();
  };
  exchange(contact_halo);
  const auto& [u, v, w] = bodies.velocity;
  state_.backend->for_each(all_facets(),
                           FindFacetShear<Real>{state_.grid,
                                                bodies.band.facets,
                                                {u.facet_links, v.facet_links, w.facet_links},
                                                read_only(stresses),
                                                state_.axes.user,
                                                shear_});
  state_.backend->for_each(bodies.band.by_face(),
                           FindViscousForces<Real>{state_.cut_faces->flow(), bodies.walls(),
                                                   state_.given.viscosity, stresses});
  exchange({0, 1});
  state_.backend->for_each(all_facets(),
                           CarryShearToFacets<Real>{state_.grid, bodies.band, read_only(stresses),
                                                    state_.axes.user, shear_});
  cover(shear_, 3);
  if (setup_.density == 1) return;
  state_.backend->for_each(List{3 * bodies.facet_count()}.region(),
                           Multiply<double>{shear_, setup_.density});
}

template <class Real>
void Surfaces<Real>::find_flux(int scalar, Control* unit_step, double time, bool with_moving) {
  const auto at_contacts = state_.scratch.borrow();
  clear_covered(at_contacts.get());
  AdvanceCutCells<Real> trial = scalars_.in_band(scalar, scalars_.rate_stage(scalar, unit_step));
  trial.wall_fluxes = at_contacts.get();
  state_.backend->for_each(trial.band.region(), trial);
  exchange_halo(state_.communicator, state_.grid, at_contacts.get(), contact_halo);
  state_.backend->for_each(
      all_facets(),
      FindFacetFlux<Real>{state_.grid, trial.band.facets, state_.bodies.scalars[scalar].facet_links,
                          trial.conditions, at_contacts.get(), time, fluxes_[scalar]});
  cover(fluxes_[scalar]);
  if (moving_ && with_moving) moving_->find_flux(trial, moving_part(fluxes_[scalar]));

  std::vector<double>& totals = total_fluxes_[scalar] = {};
  for (int moving = 0; const Body& body : setup_.bodies) {
    const SurfaceIntegral on_facets{state_.bodies.parts[totals.size()], fluxes_[scalar]};
    totals.push_back(
        moving_ && body.motion
            ? moving_->total_flux(trial, moving++)
            : state_.communicator.ranks().merged(state_.backend->reduce(on_facets)).value);
  }
}

template <class Real>
std::vector<FacetArray> Surfaces<Real>::arrays() const {
  const Ranks& ranks = state_.communicator.ranks();
  const bool has_moving = moving_ && ranks.rank() + 1 == ranks.size();
  const auto count = static_cast<std::size_t>(state_.bodies.facet_count() +
                                              (has_moving ? moving_->facet_count() : 0));
  std::vector<FacetArray> all{{"pressure", 1, {pressure_, count}},
                              {"shear", 3, {shear_, 3 * count}}};
  for (std::size_t n = 0; n < fluxes_.size(); ++n) {
    all.push_back({"flux_" + setup_.scalars[n].name, 1, {fluxes_[n], count}});
  }
  return all;
}

template <class Real>
std::vector<Load> Surfaces<Real>::loads() const {
  LoadReduction<Real> reduction{state_.grid, {}, {}, {}, pressure_, shear_, state_.axes.user};
  std::vector<Load> loads;
  for (const Body& body : setup_.bodies) {
    reduction.part = state_.bodies.parts[loads.size()];
    const Point pivot = pivot_of(setup_, body);
    for (int d = 0; d < 3; ++d) {
      const int axis = state_.axes.user[d];
      reduction.center[d] = pivot[axis];
      if (setup_.is_periodic(axis)) reduction.period[d] = setup_.mesh.length(axis);
    }
    loads.push_back(state_.communicator.ranks().merged(state_.backend->reduce(reduction)));
  }
  return loads;
}

template class Surfaces<float>;
template class Surfaces<double>;

}  // namespace squall

#include "solver/boundary/outlets.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "kernels/immersed/transfer.hpp"
#include "kernels/linear/invert.hpp"
#include "solver/boundary/openings.hpp"
#include "solver/boundary/outlet_numbers.hpp"
#include "solver/immersed/regions.hpp"
#include "solver/physics/flow.hpp"
#include "solver/state.hpp"

namespace squall {
namespace {

Costs open_face_costs(const Subdomain& local) {
  Costs costs{.traffic = {.gathers = local.stages()}};  // of the flux through the boundary
  for (int face = 0; face < 6; ++face) {
    if (local.setup.boundary[local.axes.user[face / 2]][face % 2].kind != BoundaryKind::outflow)
      continue;
    costs.bytes += volume(FaceNumbers::layer(local.axes.cells, face / 2));
  }
  // An estimate must be quick, so it does not look where the bodies cut a vast mesh.
  const int outlets = local.setup.bodies.empty() || !is_quick_to_grid(local.setup.mesh)
                          ? local.setup.count(BoundaryKind::outflow)
                          : number_outlets(local.setup, local.axes).count;
  if (outlets < 2) return costs;
  // Each transfer has a potential. Levelling takes a gather and, without bodies, sends the
  // velocity's halo again.
  costs.bytes += sizeof(OutletBalance) + (outlets - 1) * local.bytes(local.layout.size);
  if (local.setup.bodies.empty()) costs.traffic += velocity_exchange(local);
  costs.traffic.gathers += local.stages();
  return costs;
}

}  // namespace

constexpr Feature open_face_feature{
    .is_used =
        [](const Subdomain& local) {
          return std::ranges::any_of(local.setup.boundary | std::views::join, is_open,
                                     &Boundary::kind);
        },
    .needs = [](const Subdomain&) { return Needs{.amends = Amends::open_faces}; },
    .costs = open_face_costs,
    .add_columns = add_opening_columns};

template <class Real>
FaceNumbers Outlets<Real>::upload(const PartMap& map) const {
  return upload_numbers(map, state_.axes, state_.grid.first_plane, state_.storage);
}

template <class Real>
Outlets<Real>::Outlets(const Case& setup, State<Real>& state) : state_(state) {
  if (!state.given.has_open_faces) return;
  OpeningMap measured = find_openings(setup);
  openings_ = std::move(measured.openings);
  opening_parts_ = upload({most_measured_parts, std::move(measured.by_face)});
  std::optional<FluidRegions> regions;
  if (state.bodies.any()) {
    const PartMap map = number_fluid_parts(setup, state.axes, regions.emplace(*state.bodies.cut));
    if (map.count > 1) {
      parts_ = upload(map);
      other_fluxes_ = state.storage.template allocate<BoundaryFlux>(map.count - 1);
    }
  }
  if (!state.given.has_outflow) return;
  const OutletMap outlets = number_outlets(setup, state.axes);
  numbers_ = upload(outlets);
  if (numbers_.count < 2) return;

  OutletBalance balance;
  balance.pressures = measure(state.potential);
  balance.count = numbers_.count - 1;
  balance_ = state.storage.template allocate<OutletBalance>(1);
  for (int n = 0; n < balance.count; ++n) {
    const auto region = [&](int outlet) {
      return regions ? regions->region(outlets.cells[outlet]) : 0;
    };
    while (region(balance.source[n]) != region(n + 1)) ++balance.source[n];
    const bool shifts = regions && balance.source[n] == n + 1;
    Real* potential = shifts ? indicator_of(*regions, outlets.cells[n + 1])
                             : solve_transfer(balance, n, setup.tolerance);
    if (regions) exchange_halo(state.communicator, state.grid, potential, {1, 1});
    potentials_.push_back(potential);
    const OutletPressures response = measure(potentials_.back());
    for (int m = 0; m < balance.count; ++m) balance.levelling[m][n] = -response.excess(m + 1);
    balance.head[n] = outlets.ambient.excess(n + 1);
    has_heads_ = has_heads_ || balance.head[n] != 0;
  }
  invert(balance.levelling, balance.count);
  state.device.upload(balance_, balance);
}

// 1 in the region of that cell, and 0 elsewhere.
template <class Real>
Real* Outlets<Real>::indicator_of(const FluidRegions& regions, const Index& member) const {
  const Layout& layout = state_.grid.layout;
  std::vector<Real> field(layout.size);
  const auto wanted = regions.region(member);
  for (std::int64_t n = 0; n < volume(layout.cells); ++n) {
    const Index cell = unflatten(n, layout.cells);
    if (regions.region(shifted(cell, slab_axis, state_.grid.first_plane)) == wanted)
      field[layout.origin + layout.strides(cell)] = 1;
  }
  return state_.storage.upload(field) + layout.origin;
}

// The potential that goes with a unit of flux of transfer n.
template <class Real>
Real* Outlets<Real>::solve_transfer(OutletBalance balance, int n, double tolerance) {
  Stage<Real> stage = state_.blank_stage();
  const auto velocity = state_.scratch.borrow_vector();  // zero, and left so
  stage.next = velocity.get();
  const auto add_flux = [&](double flux) {
    balance.flux[n] = flux;
    state_.device.upload(balance_, balance);
    add_speeds(stage.next);
  };
  add_flux(1);
  state_.backend->for_each(state_.grid.layout.interior(), RetakeDivergence<Real>{stage});
  add_flux(-1);
  Real* potential = allocate_field<Real>(state_.storage, state_.grid.layout);
  const auto spare = state_.scratch.borrow();
  if (state_.projection) {
    state_.projection->solve({.guess = state_.projection->impulse(state_.control, 0),
                              .potential = potential,
                              .spare = spare.get(),
                              .tolerance = tolerance,
                              .holds_bulk = false});
  } else {
    state_.pressure.solve(state_.scratch.whole(spare.get()), potential);
  }
  return potential;
}

template <class Real>
std::vector<FluidPart> Outlets<Real>::fluid_parts(Control* control) const {
  std::vector<FluidPart> parts{{parts_, 0, &control->boundary_flux}};
  for (int n = 1; n < parts_.count; ++n) parts.push_back({parts_, n, other_fluxes_ + n - 1});
  return parts;
}

template <class Real>
std::optional<double> Outlets<Real>::mean(const Real* pressure) const {
  if (!state_.given.has_outflow) return std::nullopt;
  const auto [integrals, areas] = measure(pressure);
  const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
  if (area == 0) return std::nullopt;
  return std::accumulate(integrals.begin(), integrals.end(), 0.0) / area;
}

template <class Real>
std::vector<OpeningSums> Outlets<Real>::measure_openings(const Components<const Real>& velocity,
                                                         const Real* pressure, double level) const {
  std::vector<OpeningSums> all;
  for (const Opening& opening : openings_) {
    const FluidPart part =
        opening.part == Opening::whole ? FluidPart{} : FluidPart{opening_parts_, opening.part};
    all.push_back(state_.communicator.ranks().merged(state_.backend->reduce(OpeningReduction<Real>{
        state_.grid, state_.bodies.band.apertures, velocity, pressure, opening.face, part})));
    all.back().pressure -= level * all.back().area;
  }
  return all;
}

template <class Real>
void Outlets<Real>::begin_step() {
  if (!has_heads_) return;
  state_.backend->reduce_into(&balance_->at_start, reduction_of(state_.potential));
  state_.communicator.all_reduce(&balance_->at_start);
}

template <class Real>
void Outlets<Real>::level(const Components<Real>& unprojected, Real* potential,
                          const PotentialWeights& weights) {
  if (potentials_.empty()) return;
  Backend<Real>& backend = *state_.backend;
  const Layout& layout = state_.grid.layout;
  state_.communicator.finish_exchanges();
  backend.reduce_into(&balance_->pressures, reduction_of(potential));
  state_.communicator.all_reduce(&balance_->pressures);
  backend.for_each(
      single_cell,
      BalanceOutlets{balance_, has_heads_ ? weights : PotentialWeights{weights.control}});
  for (std::size_t n = 0; n < potentials_.size(); ++n) {
    backend.for_each(layout.interior(),
                     AddOutletPotential<Real>{layout.strides, balance_->flux.data() + n,
                                              potentials_[n], potential});
    if (!state_.projection) continue;
    const CutOperator<Real> cut{state_.grid, state_.bodies.band,
                                state_.projection->impulse(state_.control, 0), nullptr, nullptr};
    backend.for_each(cut.band.region(), WeighTransfer<Real>{cut, balance_->flux.data() + n,
                                                            potentials_[n], unprojected});
  }
  if (unprojected[0] == nullptr) return;
  add_speeds(unprojected);
  if (!state_.projection) state_.start_velocity_exchange(unprojected);
}

template <class Real>
OutletPressureReduction<Real> Outlets<Real>::reduction_of(const Real* pressure) const {
  return {state_.grid, state_.given.boundary.beside_outlets(state_.grid), pressure, numbers_,
          state_.bodies.band.apertures};
}

template <class Real>
OutletPressures Outlets<Real>::measure(const Real* pressure) const {
  return state_.communicator.ranks().merged(state_.backend->reduce(reduction_of(pressure)));
}

template <class Real>
void Outlets<Real>::add_speeds(const Components<Real>& velocity) {
  state_.backend->for_each(state_.given.boundary.beside_outlets(state_.grid),
                           AddOutletSpeeds<Real>{state_.grid, numbers_,
                                                 state_.bodies.band.apertures, balance_, velocity});
}

template class Outlets<float>;
template class Outlets<double>;

}  // namespace squall

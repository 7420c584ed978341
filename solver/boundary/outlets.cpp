#include "solver/boundary/outlets.hpp"

#include <numeric>
#include <utility>

#include "solver/boundary/outlet_numbers.hpp"
#include "solver/state.hpp"

namespace squall {
namespace {

using Matrix = decltype(OutletBalance::levelling);

// Gauss-Jordan elimination in place. The matrix is definite, so it needs no pivoting.
void invert(Matrix& matrix, int order) {
  for (int p = 0; p < order; ++p) {
    const double pivot = std::exchange(matrix[p][p], 1);
    for (double& entry : matrix[p]) entry /= pivot;
    for (int row = 0; row < order; ++row) {
      if (row == p) continue;
      const double factor = std::exchange(matrix[row][p], 0);
      for (int n = 0; n < order; ++n) matrix[row][n] -= factor * matrix[p][n];
    }
  }
}

}  // namespace

template <class Real>
Outlets<Real>::Outlets(const Case& setup, State<Real>& state) : state_(state) {
  if (!state.given.has_outflow) return;
  const auto [count, by_face, ambient] = number_outlets(setup, state.axes);
  numbers_ = {state.axes.cells, state.grid.first_plane, count};
  for (int face = 0; face < 6; ++face) {
    if (!by_face[face].empty()) numbers_.by_end[face] = state.storage.upload(by_face[face]);
  }
  if (numbers_.count < 2) return;

  OutletBalance balance;
  balance.pressures = measure(state.potential);
  balance.count = numbers_.count - 1;
  balance_ = state.storage.template allocate<OutletBalance>(1);
  for (int n = 0; n < balance.count; ++n) {
    const OutletPressures response = measure(potentials_.emplace_back(solve_transfer(balance, n)));
    for (int m = 0; m < balance.count; ++m) balance.levelling[m][n] = -response.excess(m + 1);
    balance.head[n] = ambient.excess(n + 1);
    has_heads_ = has_heads_ || balance.head[n] != 0;
  }
  invert(balance.levelling, balance.count);
  state.device.upload(balance_, balance);
}

template <class Real>
const Real* Outlets<Real>::solve_transfer(OutletBalance balance, int n) {
  Stage<Real> stage = state_.blank_stage();
  stage.next = state_.velocity[1];
  const auto add_flux = [&](double flux) {
    balance.flux[n] = flux;
    state_.device.upload(balance_, balance);
    add_speeds(stage.next);
  };
  add_flux(1);
  state_.backend->for_each(state_.grid.layout.interior(), RetakeDivergence<Real>{stage});
  add_flux(-1);
  Real* potential = state_.new_field();
  state_.pressure.solve(state_.velocity[2][0] - state_.grid.layout.origin, potential);
  return potential;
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
  state_.communicator.finish_exchange();
  backend.reduce_into(&balance_->pressures, reduction_of(potential));
  state_.communicator.all_reduce(&balance_->pressures);
  backend.for_each(
      single_cell,
      BalanceOutlets{balance_, has_heads_ ? weights : PotentialWeights{weights.control}});
  for (std::size_t n = 0; n < potentials_.size(); ++n) {
    backend.for_each(layout.interior(),
                     AddOutletPotential<Real>{layout.strides, balance_->flux.data() + n,
                                              potentials_[n], potential});
  }
  if (unprojected[0] == nullptr) return;
  add_speeds(unprojected);
  state_.start_velocity_exchange(unprojected);
}

template <class Real>
OutletPressureReduction<Real> Outlets<Real>::reduction_of(const Real* pressure) const {
  return {state_.grid, beside_outflows(state_.grid, state_.given.walls), pressure, numbers_};
}

template <class Real>
OutletPressures Outlets<Real>::measure(const Real* pressure) const {
  return state_.communicator.ranks().merged(state_.backend->reduce(reduction_of(pressure)));
}

template <class Real>
void Outlets<Real>::add_speeds(const Components<Real>& velocity) {
  state_.backend->for_each(beside_outflows(state_.grid, state_.given.walls),
                           AddOutletSpeeds<Real>{state_.grid, numbers_, balance_, velocity});
}

template class Outlets<float>;
template class Outlets<double>;

}  // namespace squall

#include "solver/outlets.hpp"

#include <numeric>
#include <utility>

#include "solver/domain.hpp"
#include "solver/outlet_numbers.hpp"

namespace squall {
namespace {

using Matrix = decltype(Transfers::levelling);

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
Outlets<Real>::Outlets(const Case& flow, Domain<Real>& domain) : domain_(domain) {
  if (!domain.drives.has_outflow) return;
  const auto [numbers, ambient] = number_outlets(domain, flow);
  numbers_ = numbers;
  if (numbers_.count < 2) return;

  Transfers transfers;
  transfers.pressures = measure(domain.potential);
  transfers.count = numbers_.count - 1;
  transfers_ = domain.storage.template allocate<Transfers>(1);
  for (int n = 0; n < transfers.count; ++n) {
    const OutletPressures response =
        measure(potentials_.emplace_back(solve_transfer(transfers, n)));
    for (int m = 0; m < transfers.count; ++m) transfers.levelling[m][n] = -response.excess(m + 1);
    transfers.head[n] = ambient.excess(n + 1);
    has_heads_ = has_heads_ || transfers.head[n] != 0;
  }
  invert(transfers.levelling, transfers.count);
  domain.device.upload(transfers_, transfers);
}

template <class Real>
const Real* Outlets<Real>::solve_transfer(Transfers transfers, int n) {
  Stage<Real> stage = domain_.blank_stage();
  stage.next = domain_.velocity[1];
  const auto add_flux = [&](double flux) {
    transfers.flux[n] = flux;
    domain_.device.upload(transfers_, transfers);
    add_speeds(stage.next);
  };
  add_flux(1);
  domain_.backend->for_each(domain_.grid.layout.interior(), RetakeDivergence<Real>{stage});
  add_flux(-1);
  Real* potential = domain_.new_field();
  domain_.pressure.solve(domain_.velocity[2][0] - domain_.grid.layout.origin, potential);
  return potential;
}

template <class Real>
std::optional<double> Outlets<Real>::mean(const Real* pressure) const {
  if (!domain_.drives.has_outflow) return std::nullopt;
  const auto [integrals, areas] = measure(pressure);
  const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
  if (area == 0) return std::nullopt;
  return std::accumulate(integrals.begin(), integrals.end(), 0.0) / area;
}

template <class Real>
void Outlets<Real>::begin_step() {
  if (!has_heads_) return;
  domain_.backend->survey_into(&transfers_->at_start, survey_of(domain_.potential));
  domain_.courier.merge(&transfers_->at_start);
}

template <class Real>
void Outlets<Real>::level(const Components<Real>& unprojected, Real* potential,
                          const PotentialWeights& weights) {
  if (potentials_.empty()) return;
  Backend<Real>& backend = *domain_.backend;
  const Layout& layout = domain_.grid.layout;
  domain_.courier.collect();
  backend.survey_into(&transfers_->pressures, survey_of(potential));
  domain_.courier.merge(&transfers_->pressures);
  backend.for_each(
      single_cell,
      FindTransfers{transfers_, has_heads_ ? weights : PotentialWeights{weights.control}});
  for (std::size_t n = 0; n < potentials_.size(); ++n) {
    backend.for_each(layout.interior(),
                     AddTransferPotential<Real>{layout.strides, transfers_->flux.data() + n,
                                                potentials_[n], potential});
  }
  if (unprojected[0] == nullptr) return;
  add_speeds(unprojected);
  domain_.post_velocity(unprojected);
}

template <class Real>
OutletPressureSurvey<Real> Outlets<Real>::survey_of(const Real* pressure) const {
  return {domain_.grid, beside_outflows(domain_.grid, domain_.drives.walls), pressure, numbers_};
}

template <class Real>
OutletPressures Outlets<Real>::measure(const Real* pressure) const {
  return domain_.courier.ranks().merged(domain_.backend->survey(survey_of(pressure)));
}

template <class Real>
void Outlets<Real>::add_speeds(const Components<Real>& velocity) {
  domain_.backend->for_each(beside_outflows(domain_.grid, domain_.drives.walls),
                            AddTransferSpeeds<Real>{domain_.grid, numbers_, transfers_, velocity});
}

template class Outlets<float>;
template class Outlets<double>;

}  // namespace squall

#include "solver/observer.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "solver/geometry/pivot.hpp"

namespace squall {
namespace {

double rate_of(const Expression& value, const Clock& clock) {
  if (value.is_constant()) return 0;
  const auto at = [&](double time) {
    Variables variables{};
    variables[time_variable] = time;
    return value(variables);
  };
  const auto [before, after] = clock.around_now();
  return (at(after) - at(before)) / (after - before);
}

}  // namespace

template <class Real>
Observer<Real>::Observer(const Case& flow, Domain<Real>& domain, Eddies<Real>& eddies,
                         const Scalars<Real>& scalars)
    : flow_(flow),
      domain_(domain),
      eddies_(eddies),
      scalars_(scalars),
      unit_step_(domain.storage.template allocate<Control>(1)),
      imagined_{domain.control, 1, 1 + wray.back().length(), wray.back().length(),
                Span::Result::rate} {}

template <class Real>
void Observer<Real>::forget(const Clock& clock) {
  clock_ = clock;
  held_ = Held::nothing;
  eddies_are_fresh_ = false;
  tally_.reset();
}

template <class Real>
const FlowTally& Observer<Real>::flow() {
  if (tally_) return *tally_;
  held_ = std::max(held_, Held::velocity);
  return tally_.emplace(survey(FlowSurvey<Real>{
      domain_.grid, read_only(domain_.velocity[0]), domain_.potential, domain_.control,
      domain_.velocity[1], domain_.drives.physics.pace, eddy_viscosity()}));
}

template <class Real>
const Real* Observer<Real>::eddy_viscosity() {
  if (!std::exchange(eddies_are_fresh_, true)) eddies_.update(1);
  return eddies_.viscosity();
}

template <class Real>
Components<const Real> Observer<Real>::velocity() {
  if (held_ == Held::nothing) {
    domain_.backend->for_each(domain_.grid.layout.with_halo(),
                              Project<Real>{domain_.grid, domain_.state(), domain_.velocity[1]});
    held_ = Held::velocity;
  }
  return read_only(domain_.velocity[1]);
}

template <class Real>
void Observer<Real>::start_unit_step() {
  Control control;
  control.clock.start = clock_.at(1);
  control.clock.dt = 1;
  domain_.device.upload(unit_step_, control);
}

template <class Real>
Physics<Real> Observer<Real>::whole_physics() const {
  Physics<Real> physics = domain_.drives.physics;
  physics.viscosity.fill(domain_.drives.viscosity);
  scalars_.add_buoyancy(physics, 0);
  return physics;
}

// An imagined stage, which leaves du/dt but for the pressure in velocity 2, and its divergence.
template <class Real>
Unfinished<Real> Observer<Real>::find_tendency(bool with_bodies) {
  velocity();
  start_unit_step();
  Stage<Real> stage = domain_.blank_stage();
  stage.physics = whole_physics();
  stage.physics.eddy_viscosity = eddy_viscosity();
  stage.weights.tendency = 1;
  stage.current = domain_.velocity[1];
  stage.next = domain_.velocity[2];
  stage.control = unit_step_;
  domain_.advance(stage, {}, imagined_);

  LoadSurvey<Real> of_flow = load_survey();
  of_flow.tendency = read_only(stage.next);
  loads_.assign(flow_.bodies.size(), {});
  add_loads(of_flow);

  if (with_bodies) domain_.restrain(stage, imagined_);
  const Unfinished<Real> divergence = domain_.take_divergence(stage);
  domain_.courier.collect();

  const Momentum gained = domain_.device.download(&unit_step_->momentum);
  const BulkFlow& bulk = domain_.bulk;
  for (int c = 0; c < 3; ++c) {
    if (const auto& target = flow_.forcing.bulk_velocity[domain_.axes.user[c]]) {
      bulk_acceleration_[c] = rate_of(*target, clock_) * bulk.fluid_share - gained[c] / bulk.volume;
    }
  }
  return divergence;
}

template <class Real>
std::array<double, 3> Observer<Real>::bulk_acceleration() {
  if (domain_.bulk.any() && held_ != Held::pressure) find_tendency();
  return bulk_acceleration_;
}

// The result and the solver's scratch take the place of velocity 1 or 2.
template <class Real>
const Real* Observer<Real>::solve_pressure_in(int set, bool with_bodies) {
  const Unfinished<Real> divergence = find_tendency(with_bodies);
  Real* field = domain_.velocity[set][2];
  domain_.solve_pressure(divergence, set == 2 ? Components<Real>{} : domain_.velocity[2],
                         domain_.velocity[set][0], field, {unit_step_, 1});
  domain_.fill_ghosts({}, field, 1);
  return field;
}

template <class Real>
std::pair<const Real*, std::array<double, 3>> Observer<Real>::pressure_to_carry(bool with_bodies) {
  const Real* field = solve_pressure_in(2, with_bodies);
  return {field, bulk_acceleration_};
}

template <class Real>
PressureTally Observer<Real>::acceleration() {
  const Real* field = solve_pressure_in(1);
  held_ = Held::nothing;
  const auto& [x, y, z] = bulk_acceleration_;
  return survey(
      PressureSurvey<Real>{domain_.grid,
                           read_only(domain_.velocity[2]),
                           field,
                           {static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)},
                           domain_.bodies.mask()});
}

template <class Real>
const Observer<Real>::Pressure& Observer<Real>::pressure() {
  if (held_ == Held::pressure) return pressure_;
  const Real* field = solve_pressure_in(2);
  held_ = Held::pressure;

  std::optional<double> level = domain_.outlets->mean(field);
  if (!level) {
    const PressureTally fluid =
        survey(PressureSurvey<Real>{domain_.grid, {}, field, {}, domain_.bodies.mask()});
    level = fluid.integral / fluid.extent;
  }
  pressure_ = {field, *level};

  LoadSurvey<Real> of_pressure = load_survey();
  of_pressure.pressure = field;
  of_pressure.level = pressure_.level;
  of_pressure.bulk_acceleration = bulk_acceleration_;
  add_loads(of_pressure);
  return pressure_;
}

template <class Real>
const std::vector<Load>& Observer<Real>::loads() {
  if (domain_.bodies.any()) pressure();
  return loads_;
}

template <class Real>
LoadSurvey<Real> Observer<Real>::load_survey() const {
  LoadSurvey<Real> survey{domain_.grid, whole_physics(), {}, {}, {}, domain_.state(), imagined_};
  for (int d = 0; d < 3; ++d) {
    const int axis = domain_.axes.user[d];
    if (flow_.is_periodic(axis)) survey.period[d] = flow_.mesh.length(axis);
  }
  return survey;
}

template <class Real>
void Observer<Real>::add_loads(LoadSurvey<Real> loads) {
  for (const BodyPart& part : domain_.bodies.parts()) {
    loads.part = part;
    const Point pivot = pivot_of(flow_, flow_.bodies[part.body]);
    for (int d = 0; d < 3; ++d) loads.center[d] = pivot[domain_.axes.user[d]];
    loads_[part.body].merge(survey(loads));
  }
}

template <class Real>
Observer<Real>::ScalarRates Observer<Real>::scalar_rates(int n) {
  eddy_viscosity();
  start_unit_step();
  const ScalarStage<Real> stage = scalars_.rate_stage(n, unit_step_);
  domain_.backend->advance(stage);
  const HoldScalarAtBodies<Real> at_bodies = scalars_.at_bodies(n, stage, imagined_);
  ScalarRates rates;
  for (const BodyPart& part : domain_.bodies.parts()) {
    rates.body_fluxes.push_back(survey(BodyFluxSurvey<Real>{at_bodies, part}).value);
  }
  domain_.backend->for_each(domain_.bodies.region(), at_bodies);
  const ScalarTally tally = survey(ScalarSurvey<Real>{domain_.grid, stage.mask, stage.next});
  rates.max_change = larger(tally.highest, tally.lowest_negated);
  return rates;
}

template class Observer<float>;
template class Observer<double>;

}  // namespace squall

#include "solver/diagnostics/diagnostics.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "solver/geometry/scene.hpp"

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
Diagnostics<Real>::Diagnostics(const Case& setup, State<Real>& state,
                               EddyViscosity<Real>& eddy_viscosity, const Scalars<Real>& scalars,
                               const Clock& clock)
    : setup_(setup),
      state_(state),
      eddy_viscosity_(eddy_viscosity),
      scalars_(scalars),
      clock_(clock),
      unit_step_(state.storage.template allocate<Control>(1)),
      trial_{state.control, 1, 1 + wray.stages.back().length(), wray.stages.back().length(),
             StageInterval::Result::rate} {}

template <class Real>
void Diagnostics<Real>::forget() {
  velocity_ = {};
  pressure_field_.reset();
  pressure_.reset();
  sums_.reset();
  smoothness_.clear();
  eddy_viscosity_is_fresh_ = false;
}

template <class Real>
const FlowSums& Diagnostics<Real>::flow() {
  if (sums_) return *sums_;
  if (!velocity_[0]) velocity_ = state_.scratch.borrow_vector();
  return sums_.emplace(state_.communicator.ranks().merged(state_.backend->reduce_flow(
      {state_.grid, read_only(state_.velocity), state_.potential, state_.control, velocity_.get(),
       state_.given.equation.cfl_coefficients, eddy_viscosity()})));
}

template <class Real>
const Real* Diagnostics<Real>::eddy_viscosity() {
  if (!std::exchange(eddy_viscosity_is_fresh_, true)) eddy_viscosity_.update(1);
  return eddy_viscosity_.viscosity();
}

template <class Real>
Components<const Real> Diagnostics<Real>::velocity() {
  if (!velocity_[0]) {
    velocity_ = state_.scratch.borrow_vector();
    state_.backend->for_each(state_.grid.layout.with_halo(),
                             Project<Real>{state_.grid, state_.unprojected(), velocity_.get()});
  }
  return read_only(velocity_.get());
}

template <class Real>
WideDissipation Diagnostics<Real>::dissipation_by(const WideScheme<Real>& scheme) {
  return reduce(
      WideDissipationReduction<Real>{state_.grid, scheme, state_.bodies.mask(), velocity()});
}

template <class Real>
void Diagnostics<Real>::start_unit_step() {
  Control control;
  control.clock.start = clock_.at(1);
  control.clock.dt = 1;
  state_.device.upload(unit_step_, control);
}

template <class Real>
MomentumEquation<Real> Diagnostics<Real>::whole_equation(bool with_drag) const {
  MomentumEquation<Real> equation = state_.given.equation;
  equation.viscosity.fill(state_.given.viscosity);
  for (SumOfProducts& forcing : equation.forcing) {
    if (with_drag) forcing.first_drag = forcing.count;
  }
  scalars_.add_buoyancy(equation, 0);
  return equation;
}

// A trial stage, which finds F, its divergence, and the loads and the bulk acceleration that it
// makes.
template <class Real>
Diagnostics<Real>::Tendency Diagnostics<Real>::find_tendency(bool with_bodies) {
  pressure_.reset();
  pressure_field_.reset();
  velocity();
  VectorLoan tendency = state_.scratch.borrow_vector();
  start_unit_step();
  Stage<Real> stage = state_.blank_stage();
  stage.equation = whole_equation(!with_bodies);
  stage.equation.eddy_viscosity = eddy_viscosity();
  stage.weights.tendency = 1;
  stage.current = velocity_.get();
  stage.next = tendency.get();
  stage.control = unit_step_;
  state_.advance(stage, {}, trial_);

  LoadReduction<Real> of_flow = load_reduction();
  of_flow.tendency = read_only(stage.next);
  loads_.assign(setup_.bodies.size(), {});
  add_loads(of_flow);

  if (with_bodies) state_.constrain(stage, trial_);
  const Unfinished<Real> divergence = state_.take_divergence(stage);
  state_.communicator.finish_exchange();

  const Momentum gained = state_.device.download(&unit_step_->momentum);
  const BulkFlow& bulk = state_.bulk;
  for (int c = 0; c < 3; ++c) {
    if (const auto& target = setup_.forcing.bulk_velocity[state_.axes.user[c]]) {
      bulk_acceleration_[c] = rate_of(*target, clock_) * bulk.fluid_share - gained[c] / bulk.volume;
    }
  }
  return {std::move(tendency), divergence};
}

template <class Real>
std::array<double, 3> Diagnostics<Real>::bulk_acceleration() {
  if (state_.bulk.any() && !pressure_) find_tendency();
  return bulk_acceleration_;
}

// F is used up: its fields take the result, and serve as the solver's scratch.
template <class Real>
const Real* Diagnostics<Real>::solve_pressure(bool with_bodies) {
  auto [tendency, divergence] = find_tendency(with_bodies);
  pressure_field_ = std::move(tendency[2]);
  state_.solve_pressure(divergence, {}, tendency[0].get(), pressure_field_.get(), {unit_step_, 1});
  state_.fill_ghosts({}, pressure_field_.get(), 1);
  return pressure_field_.get();
}

template <class Real>
std::pair<const Real*, std::array<double, 3>> Diagnostics<Real>::pressure_to_carry(
    bool with_bodies) {
  const Real* field = solve_pressure(with_bodies);
  return {field, bulk_acceleration_};
}

// F is needed beside the pressure, so the projected velocity makes room.
template <class Real>
PressureSums Diagnostics<Real>::acceleration() {
  const auto [tendency, divergence] = find_tendency();
  velocity_ = {};
  const Loan field = state_.scratch.borrow();
  state_.solve_pressure(divergence, tendency.get(), state_.scratch.borrow().get(), field.get(),
                        {unit_step_, 1});
  state_.fill_ghosts({}, field.get(), 1);
  const auto& [x, y, z] = bulk_acceleration_;
  return reduce(
      PressureReduction<Real>{state_.grid,
                              read_only(tendency.get()),
                              field.get(),
                              {static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)},
                              state_.bodies.mask()});
}

template <class Real>
const Diagnostics<Real>::Pressure& Diagnostics<Real>::pressure() {
  if (pressure_) return *pressure_;
  const Real* field = solve_pressure();
  std::optional<double> level = state_.outlets->mean(field);
  if (!level) {
    const PressureSums fluid =
        reduce(PressureReduction<Real>{state_.grid, {}, field, {}, state_.bodies.mask()});
    level = fluid.integral / fluid.extent;
  }

  LoadReduction<Real> of_pressure = load_reduction();
  of_pressure.pressure = field;
  of_pressure.level = *level;
  of_pressure.bulk_acceleration = bulk_acceleration_;
  add_loads(of_pressure);
  return pressure_.emplace(Pressure{field, *level});
}

template <class Real>
const std::vector<Load>& Diagnostics<Real>::loads() {
  if (state_.bodies.any()) pressure();
  return loads_;
}

template <class Real>
LoadReduction<Real> Diagnostics<Real>::load_reduction() const {
  LoadReduction<Real> reduction{state_.grid, whole_equation(false), {},    {},
                                {},          state_.unprojected(),  trial_};
  for (int d = 0; d < 3; ++d) {
    const int axis = state_.axes.user[d];
    if (setup_.is_periodic(axis)) reduction.period[d] = setup_.mesh.length(axis);
  }
  return reduction;
}

template <class Real>
void Diagnostics<Real>::add_loads(LoadReduction<Real> loads) {
  for (const BodyPart& part : state_.bodies.parts()) {
    loads.part = part;
    const Point pivot = pivot_of(setup_, setup_.bodies[part.body]);
    for (int d = 0; d < 3; ++d) loads.center[d] = pivot[state_.axes.user[d]];
    loads_[part.body].merge(reduce(loads));
  }
}

template <class Real>
Diagnostics<Real>::ScalarRates Diagnostics<Real>::scalar_rates(int n) {
  eddy_viscosity();
  start_unit_step();
  scalars_.update_sources();
  const Loan tendency = state_.scratch.borrow();
  ScalarStage<Real> stage = scalars_.rate_stage(n, unit_step_);
  stage.next = tendency.get();
  state_.backend->advance(stage);
  const ImposeBodyScalar<Real> at_bodies = scalars_.at_bodies(n, stage, trial_);
  ScalarRates rates;
  for (const BodyPart& part : state_.bodies.parts()) {
    rates.body_fluxes.push_back(reduce(BodyFluxReduction<Real>{at_bodies, part}).value);
  }
  state_.backend->for_each(state_.bodies.region(), at_bodies);
  const ScalarSums sums = reduce(ScalarReduction<Real>{state_.grid, stage.mask, stage.next});
  rates.max_change = larger(sums.highest, sums.lowest_negated);
  return rates;
}

template <class Real>
const ScalarSmoothness& Diagnostics<Real>::scalar_smoothness(int n) {
  if (!smoothness_.contains(n)) {
    eddy_viscosity();
    const ScalarStage<Real> stage = scalars_.rate_stage(n, nullptr);
    smoothness_[n] = stage.has_extras() ? reduce(ScalarSmoothnessReduction<Real, true>{stage})
                                        : reduce(ScalarSmoothnessReduction<Real, false>{stage});
  }
  return smoothness_.at(n);
}

template class Diagnostics<float>;
template class Diagnostics<double>;

}  // namespace squall

#include "solver/diagnostics/diagnostics.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/boundary/ghosts.hpp"
#include "kernels/diagnostics/free_stream.hpp"
#include "kernels/diagnostics/sample.hpp"
#include "kernels/immersed/integrals.hpp"
#include "kernels/motion/whole_velocity.hpp"
#include "solver/motion/motion_law.hpp"
#include "solver/physics/flow.hpp"

namespace squall {
namespace {

double value_at(const Expression& value, double time) {
  Variables variables{};
  variables[time_variable] = time;
  return value(variables);
}

double rate_of(const Expression& value, const Clock& clock) {
  if (value.is_constant()) return 0;
  const auto [before, after] = clock.around_now();
  return (value_at(value, after) - value_at(value, before)) / (after - before);
}

}  // namespace

template <class Real>
Diagnostics<Real>::Diagnostics(const Case& setup, State<Real>& state,
                               EddyViscosity<Real>& eddy_viscosity, Scalars<Real>& scalars,
                               const Clock& clock)
    : setup_(setup),
      state_(state),
      eddy_viscosity_(eddy_viscosity),
      scalars_(scalars),
      clock_(clock),
      unit_step_(state.storage.template allocate<Control>(1)),
      trial_{state.control, 1, 1 + wray.stages.back().length(), wray.stages.back().length(),
             StageInterval::Result::rate} {
  if (!state.bodies.any()) return;
  surfaces_ = std::make_unique<Surfaces<Real>>(setup, state, scalars);
  bulk_rates_ = state.storage.template allocate<std::array<double, 3>>(1);
}

template <class Real>
void Diagnostics<Real>::forget() {
  velocity_ = {};
  pressure_field_.reset();
  pressure_.reset();
  sums_.reset();
  smoothness_.clear();
  surfaces_are_fresh_ = moving_facets_are_fresh_ = false;
  eddy_viscosity_is_fresh_ = false;
}

template <class Real>
const FlowSums& Diagnostics<Real>::flow() {
  if (sums_) return *sums_;
  if (!velocity_[0]) velocity_ = state_.scratch.borrow_vector();
  FlowSums sums = state_.backend->reduce_flow(
      {state_.grid, read_only(state_.velocity), state_.potential, state_.control, velocity_.get(),
       state_.given.equation.cfl_coefficients, eddy_viscosity()});
  if (state_.cut_faces) {
    velocity_ = {};
    sums.merge(state_.backend->reduce(
        CutFlowReduction<Real>{state_.cut_faces->flow(), state_.bodies.walls(),
                               state_.given.viscosity, eddy_viscosity()}));
  }
  if (state_.motion) {
    const WholeVelocity<Real> whole{state_.moving_walls->geometry(), velocity()};
    sums.max_divergence =
        state_.backend->reduce(WholeDivergenceReduction<Real>{whole}).max_divergence;
  }
  return sums_.emplace(state_.communicator.ranks().merged(sums));
}

template <class Real>
const Real* Diagnostics<Real>::eddy_viscosity() {
  if (!std::exchange(eddy_viscosity_is_fresh_, true)) eddy_viscosity_.update(1);
  return eddy_viscosity_.viscosity();
}

template <class Real>
Components<const Real> Diagnostics<Real>::velocity() {
  if (state_.bodies.any()) return read_only(state_.velocity);  // which is projected already
  if (!velocity_[0]) {
    velocity_ = state_.scratch.borrow_vector();
    state_.backend->for_each(state_.grid.layout.with_halo(),
                             Project<Real>{state_.grid, state_.unprojected(), velocity_.get()});
  }
  return read_only(velocity_.get());
}

template <class Real>
Components<const Real> Diagnostics<Real>::whole_velocity() {
  if (!state_.motion) return velocity();
  if (!velocity_[0]) {
    velocity_ = state_.scratch.borrow_vector();
    state_.backend->for_each(
        state_.grid.layout.with_halo(),
        FillWholeVelocity<Real>{{state_.moving_walls->geometry(), velocity()}, velocity_.get()});
  }
  return read_only(velocity_.get());
}

template <class Real>
WideDissipation Diagnostics<Real>::dissipation_by(const WideScheme<Real>& scheme) {
  return reduce(
      WideDissipationReduction<Real>{state_.grid, scheme, state_.bodies.mask, velocity()});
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

// A trial stage, which finds F, its divergence and the bulk acceleration that it
// makes.
template <class Real>
Diagnostics<Real>::Tendency Diagnostics<Real>::find_tendency(bool drag_is_explicit) {
  pressure_.reset();
  pressure_field_.reset();
  if (state_.bodies.any()) velocity_ = {};
  velocity();
  VectorLoan tendency = state_.scratch.borrow_vector();
  start_unit_step();
  Stage<Real> stage = state_.blank_stage();
  stage.equation = whole_equation(drag_is_explicit);
  stage.equation.eddy_viscosity = eddy_viscosity();
  stage.weights.tendency = 1;
  stage.current = state_.bodies.any() ? state_.velocity : velocity_.get();
  stage.next = tendency.get();
  stage.control = unit_step_;
  state_.advance(stage, {}, trial_);
  if (!drag_is_explicit) state_.constrain(stage, trial_);
  state_.impose_pressure_faces(stage, trial_);
  if (state_.motion) state_.motion->advance(stage, trial_);
  const Unfinished<Real> divergence = state_.take_divergence(stage, trial_);
  state_.communicator.finish_exchanges();

  const BulkFlow& bulk = state_.bulk;
  if (!bulk.any()) return {std::move(tendency), divergence, stage};
  const Momentum gained = state_.device.download(&unit_step_->momentum);
  std::array<double, 3> rates{};
  for (int c = 0; c < 3; ++c) {
    if (const auto& target = setup_.forcing.bulk_velocity[state_.axes.user[c]]) {
      rates[c] = rate_of(*target, clock_);
      bulk_acceleration_[c] = rates[c] * bulk.share[c] - gained[c] / bulk.volume;
    }
  }
  if (bulk_rates_ != nullptr) state_.device.upload(bulk_rates_, rates);
  return {std::move(tendency), divergence, stage};
}

// With bodies, the bulk acceleration comes with the pressure.
template <class Real>
std::array<double, 3> Diagnostics<Real>::bulk_acceleration() {
  if (state_.bulk.any() && !pressure_) {
    state_.bodies.any() ? static_cast<void>(pressure()) : static_cast<void>(find_tendency());
  }
  return bulk_acceleration_;
}

// The solve starts from the carried pressure, and is as accurate as a step's own. Without one yet,
// it goes on to the end.
template <class Real>
void Diagnostics<Real>::solve_at_bodies(const Components<Real>& tendency, Real* field,
                                        bool is_first) {
  CutProjection<Real>& projection = *state_.projection;
  const PressureImpulse<Real> guess = projection.impulse(unit_step_, 1);
  projection.solve({.guess = guess,
                    .potential = field,
                    .spare = state_.scratch.borrow().get(),
                    .tolerance = is_first ? 0 : setup_.tolerance / clock_.usual_dt,
                    .judged_by = read_only(state_.velocity),
                    .is_projected = true,
                    .bulk_rates = bulk_rates_});
  state_.outlets->level(tendency, field, {unit_step_, 1});
  state_.fill_ghosts({}, field, 1);
  projection.weigh(guess, field, tendency);
  if (!state_.bulk.any()) return;
  bulk_acceleration_ = state_.device.download(&state_.control->bulk_acceleration);
  add_to(bulk_acceleration_, projection.bulk_change());
}

// F is used up: its fields take the result, and serve as the solver's scratch.
template <class Real>
const Real* Diagnostics<Real>::solve_pressure(bool is_first) {
  auto [tendency, divergence, stage] = find_tendency(is_first);
  if (state_.bodies.any()) {
    pressure_field_ = state_.scratch.borrow();
    solve_at_bodies(tendency.get(), pressure_field_.get(), is_first);
    if (!state_.motion) return pressure_field_.get();
    PressureImpulse<Real> impulse = state_.projection->impulse(unit_step_, 1);
    if (is_first) state_.motion->yield(pressure_field_.get(), impulse, 0, {});
    // The friction on a moving wall is taken again, with the pressure that goes with it.
    impulse.pressure = pressure_field_.get();
    state_.cut_faces->advance(stage, impulse);
    return pressure_field_.get();
  }
  pressure_field_ = std::move(tendency[2]);
  state_.solve_pressure(divergence, {}, tendency[0].get(), pressure_field_.get(), {unit_step_, 1});
  state_.fill_sent_ghosts({}, pressure_field_.get(), 1);
  return pressure_field_.get();
}

template <class Real>
std::pair<const Real*, std::array<double, 3>> Diagnostics<Real>::first_pressure() {
  const Real* field = solve_pressure(true);
  return {field, bulk_acceleration_};
}

// F is needed beside the pressure, so the projected velocity makes room.
template <class Real>
PressureSums Diagnostics<Real>::acceleration() {
  const auto [tendency, divergence, stage] = find_tendency();
  velocity_ = {};
  const Loan field = state_.scratch.borrow();
  if (state_.bodies.any()) {
    solve_at_bodies(tendency.get(), field.get(), false);
  } else {
    state_.solve_pressure(divergence, tendency.get(), state_.scratch.borrow().get(), field.get(),
                          {unit_step_, 1});
    state_.fill_sent_ghosts({}, field.get(), 1);
  }
  const auto& [x, y, z] = bulk_acceleration_;
  return reduce(
      PressureReduction<Real>{state_.grid,
                              read_only(tendency.get()),
                              field.get(),
                              {static_cast<Real>(x), static_cast<Real>(y), static_cast<Real>(z)},
                              state_.bodies.mask,
                              state_.bodies.volumes});
}

template <class Real>
const Diagnostics<Real>::Pressure& Diagnostics<Real>::pressure() {
  if (pressure_) return *pressure_;
  const Real* field = solve_pressure(false);
  std::optional<double> level = state_.outlets->mean(field);
  if (state_.given.has_pressure_faces()) {
    level = -value_at(pressure_level(setup_), clock_.at(1));
    // The solve's own ghosts are those of a field that is 0 on the pressure faces.
    Grid<Real> mirroring = state_.grid;
    for (GridAxis<Real>& axis : mirroring.axis) axis.holds_pressure = {};
    const Halo halo = potential_halo(mirroring.layout);
    state_.backend->for_each(
        ghost_shell(mirroring, halo.below, halo.above),
        FillGhosts<Real, false>{mirroring, {}, {}, pressure_field_.get(), nullptr, 1});
  }
  if (!level) {
    const PressureSums fluid = reduce(PressureReduction<Real>{
        state_.grid, {}, field, {}, state_.bodies.mask, state_.bodies.volumes});
    level = fluid.integral / fluid.extent;
  }
  if (setup_.density != 1) {
    state_.backend->for_each(
        List{state_.grid.layout.size}.region(),
        Multiply<Real>{state_.scratch.whole(pressure_field_.get()), setup_.density});
  }
  return pressure_.emplace(Pressure{field, *level * setup_.density});
}

template <class Real>
const Surfaces<Real>& Diagnostics<Real>::surfaces(bool with_moving) {
  Surfaces<Real>& found = *surfaces_;
  if (with_moving && state_.motion ? moving_facets_are_fresh_ : surfaces_are_fresh_) return found;
  velocity_ = {};
  const auto [field, level] = pressure();
  found.find_pressure(field, level, with_moving);
  found.find_shear(with_moving);
  if (scalars_.count() > 0) {
    start_unit_step();
    scalars_.update_sources();
  }
  for (int n = 0; n < scalars_.count(); ++n)
    found.find_flux(n, unit_step_, clock_.at(1), with_moving);
  surfaces_are_fresh_ = true;
  moving_facets_are_fresh_ = with_moving;
  return found;
}

template <class Real>
std::vector<Load> Diagnostics<Real>::loads() {
  std::vector<Load> all = surfaces().loads();
  if (!state_.motion) return all;
  const auto [field, level] = pressure();
  const std::vector<Screw> frictions = state_.motion->friction_loads();
  const std::vector<Screw> pressures = state_.motion->pressure_loads(field, level);
  const std::vector<Placement> placements = state_.motion->placements();
  for (std::size_t n = 0; n < placements.size(); ++n) {
    const Placement& place = placements[n];
    const Body& body = setup_.bodies[place.body];
    Screw load = pressures[n];
    load.merge(frictions[n], setup_.density);
    const Point lever =
        place.rotation.times(to_internal(state_.axes, difference(body.motion->pivot, body.center)));
    Load& made = all[place.body] = {load.along(), load.about()};
    add_to(made.moment, cross(lever, made.force));
    made.power =
        0 - dot(load.along(), place.velocity.along()) - dot(load.about(), place.velocity.about());
  }
  return all;
}

template <class Real>
double Diagnostics<Real>::free_stream_pressure() {
  if (setup_.count(BoundaryKind::inflow) == 0) return 0;
  const auto [field, level] = pressure();
  const Region beside_inflows = state_.grid.boundary_cells([&](int d, int side) {
    return setup_.boundary[state_.axes.user[d]][side].kind == BoundaryKind::inflow;
  });
  const InflowSums sums =
      reduce(InflowReduction<Real>{state_.grid, velocity(), field, beside_inflows});
  return sums.flow > 0 ? sums.pressure_flow / sums.flow - level : 0;
}

template <class Real>
double Diagnostics<Real>::largest_scalar_change(int n) {
  eddy_viscosity();
  start_unit_step();
  scalars_.update_sources();
  const Loan tendency = state_.scratch.borrow();
  ScalarStage<Real> stage = scalars_.rate_stage(n, unit_step_);
  stage.next = tendency.get();
  const Bodies<Real>& bodies = state_.bodies;
  if (bodies.any()) state_.backend->for_each(bodies.band.region(), scalars_.in_band(n, stage));
  state_.backend->advance(stage);
  scalars_.place_in_band(n, stage, trial_);
  const ScalarSums sums = reduce(ScalarReduction<Real>{state_.grid, bodies.capacities, stage.next});
  return larger(sums.highest, sums.lowest_negated);
}

template <class Real>
const ScalarSmoothness& Diagnostics<Real>::scalar_smoothness(int n) {
  if (!smoothness_.contains(n)) {
    eddy_viscosity();
    const ScalarStage<Real> stage = scalars_.rate_stage(n, nullptr);
    smoothness_[n] =
        stage.has_extras()
            ? reduce(ScalarSmoothnessReduction<Real, true>{stage, state_.bodies.band.apertures})
            : reduce(ScalarSmoothnessReduction<Real, false>{stage, {}});
  }
  return smoothness_.at(n);
}

template class Diagnostics<float>;
template class Diagnostics<double>;

}  // namespace squall

#include "solver/time/stepper.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/time/step_limits.hpp"

namespace squall {

template <class Real>
Stepper<Real>::Stepper(const Case& setup, State<Real>& state, EddyViscosity<Real>& eddy_viscosity,
                       Scalars<Real>& scalars)
    : setup_(setup),
      state_(state),
      eddy_viscosity_(eddy_viscosity),
      scalars_(scalars),
      prescribed_(setup),
      projects_once_(projects_once(setup) && !state.needs.carries_pressure &&
                     !state.outlets->are_several()),
      skips_row_ghosts_(state.backend->wraps_rows(state.grid) && !state.needs.reads_row_ghosts) {}

template <class Real>
void Stepper<Real>::step(const Registers& velocity) {
  if (rule_.predicts_each_step) predict_rates(setup_, state_, scalars_, true);
  state_.communicator.all_reduce(&state_.control->rates);
  state_.backend->for_each(single_cell, BeginStep{state_.control, rule_});
  eddy_viscosity_.update(0);
  if (keeps_potential()) state_.outlets->begin_step();
  for (int n = 0; const RkStage& rk : state_.scheme->stages) take_stage(rk, n++, velocity);
}

// The result is left unprojected, beside its potential; the next stage projects it as it reads.
template <class Real>
void Stepper<Real>::take_stage(const RkStage& rk, int number, const Registers& velocity) {
  State<Real>& state = state_;
  const std::span<const RkStage> table = state.scheme->stages;
  const StageInterval interval{state.control, rk.starts_at, rk.ends_at,
                               (number == 0 ? table.back() : table[number - 1]).length()};
  Stage<Real> stage = state.blank_stage();
  rk.apply_to(stage, velocity);
  scalars_.add_buoyancy(stage.equation, rk.current);
  stage.equation.eddy_viscosity = eddy_viscosity_.viscosity();
  const bool is_projected = state.projection && (number == 0 || !projects_once_);
  stage.potential = is_projected ? nullptr : state.potential;
  stage.control = state.control;
  stage.number = number;

  state.advance(stage, scalars_.begin(rk, stage), interval);
  scalars_.finish(interval);
  state.constrain(stage, interval);
  if (state.motion && rk.length() != 0) move_bodies(rk, stage, interval, velocity);
  scalars_.fill_ghosts(rk);
  state.impose_pressure_faces(stage, interval);
  if (state.projection) return end_stage_at_bodies(stage, interval, velocity[rk.idle]);
  const Unfinished<Real> divergence = state.take_divergence(stage, interval);
  if (state.bulk.any()) {
    state.backend->for_each(single_cell, HoldBulkFlow{state.control, state.bulk, rk.ends_at});
  }
  state.solve_pressure(divergence, stage.next, velocity[rk.idle][0], state.potential,
                       potential_weights(rk));
  state.fill_sent_ghosts(stage.next, state.potential, rk.ends_at, !skips_row_ghosts_);
}

// The register that later stages read must follow the walls too.
template <class Real>
void Stepper<Real>::move_bodies(const RkStage& rk, const Stage<Real>& stage,
                                const StageInterval& interval, const Registers& velocity) {
  // The walls read the current velocity less the potential, which must not be taken off twice.
  if (projects_once_ && stage.number > 0 && state_.backend->projects_in_place()) {
    state_.projection->carry(state_.projection->impulse(state_.control, 0));
    state_.fill_ghosts({}, state_.potential, 1);
  }
  std::optional<int> kept = rk.increment;
  if (!state_.scheme->keeps_increment && rk.next != 0) kept = 0;
  const std::vector scalars = scalars_.to_follow(rk, kept);
  state_.motion->measure(scalars);
  state_.motion->advance(stage, interval);
  state_.motion->follow(stage, interval, kept ? velocity[*kept] : Components<Real>{});
  state_.motion->follow(scalars, stage);
}

// A stage that takes no time is a start's projection, which has no pressure to start from.
template <class Real>
void Stepper<Real>::end_stage_at_bodies(const Stage<Real>& stage, const StageInterval& interval,
                                        const Components<Real>& idle) {
  CutProjection<Real>& projection = *state_.projection;
  const PressureImpulse<Real> impulse = state_.impulse_of(stage, interval);
  const bool is_start = interval.from == interval.to;
  const bool once = projects_once_ && !is_start;
  if (once && stage.number + 1 < state_.scheme->stage_count()) {
    projection.carry(impulse);
  } else {
    const typename CutProjection<Real>::Request request{
        .guess = impulse,
        .potential = idle[2],
        .spare = idle[0],
        .tolerance = setup_.tolerance / (is_start ? 100 : 1),
        .judged_by = read_only(stage.next),
        .fraction = interval.to};
    state_.take_divergence(stage, interval);
    projection.solve(request);
    state_.outlets->level(stage.next, request.potential, {state_.control, impulse.weight});
    projection.finish(request, stage.next, once ? 1 : impulse.weight, once);
    if (state_.motion && !is_start) state_.motion->smooth_pressure();
  }
  state_.exchange_and_fill_ghosts(stage.next, interval.to);
  // A new band has no wall laws yet. A step finds its first ones itself.
  if (state_.motion && state_.motion->any_travels() && !is_start && stage.next != state_.velocity)
    state_.cut_faces->model_walls(state_.bodies, stage.next);
}

template <class Real>
PotentialWeights Stepper<Real>::potential_weights(const RkStage& rk) const {
  if (state_.scheme->keeps_increment) return {state_.control, rk.length()};
  return {state_.control, rk.weights.tendency, keeps_potential() ? rk.weights.kept : 0};
}

template <class Real>
void Stepper<Real>::set_clock(double time) {
  control_ = {};
  Clock& clock = control_.clock;
  clock.start = clock.time = time;
  clock.earliest = prescribed_.first_time(time);
  open_window(time);
  if (state_.motion) state_.motion->place(false);
  state_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
}

template <class Real>
void Stepper<Real>::start() {
  Clock& clock = control_.clock;
  predict_rates(setup_, state_, scalars_, false);
  read_control();
  if (!has_failed()) project();
  if (has_failed()) return;
  eddy_viscosity_.update(1);
  if (eddy_viscosity_.viscosity() != nullptr || state_.projection) {
    for (int n = 0; n < 2; ++n) take_projection(n);  // for their rates
  }
  predict_rates(setup_, state_, scalars_, false);
  read_control();
  if (has_failed()) return;
  const StepRule& rule = state_.given.rule;
  const double natural = std::min(rule.natural_dt(clock, control_.rates),
                                  state_.plan.any() ? state_.plan.first_dt : never);
  clock.limit = first_limit(setup_, state_, prescribed_, control_);
  clock.drag_limit = state_.plan.first_drag_limit();
  clock.dt =
      std::min(rule.next_limit(clock, rule.natural_dt(clock, control_.rates)), clock.drag_limit);
  clock.usual_dt =
      natural < never ? std::max(std::min(natural, clock.drag_limit), clock.dt) : clock.dt;
  if (rule_.predicts_each_step) control_.rates.clear_predictions();
  write_control();
  if (state_.motion) state_.motion->place(false);  // whose derivatives go by the step's size
}

template <class Real>
void Stepper<Real>::project() {
  for (int n = 0; n < 2 && !has_failed(); ++n) {
    control_.rates.flow = control_.rates.scalar = {};
    control_.rates.stratification = {};
    control_.rates.clear_predictions();
    write_control();
    take_projection(n);
    read_control();
  }
  if (skips_row_ghosts_) state_.fill_own_ghosts(state_.velocity, state_.potential, 1);
}

template <class Real>
void Stepper<Real>::take_projection(int number) {
  const auto other = state_.scratch.borrow_vector();
  const std::array spare{state_.scratch.borrow(),
                         state_.projection ? state_.scratch.borrow() : nullptr};
  take_stage(initial_projections[number], 0,
             {state_.velocity, other.get(), {spare[0].get(), nullptr, spare[1].get()}});
}

template <class Real>
void Stepper<Real>::carry(const Real* pressure, std::array<double, 3> bulk_acceleration) {
  if (state_.projection) {
    const Layout& layout = state_.grid.layout;
    state_.device.copy(state_.projection->pressure() - layout.origin, pressure - layout.origin,
                       layout.size * sizeof(Real));
    control_.bulk_acceleration = bulk_acceleration;
    return write_control();
  }
  const double duration = state_.scheme->stages.back().length() * control_.clock.dt;
  for (double& part : bulk_acceleration) part *= duration;
  set_potential(pressure, duration, bulk_acceleration);
}

template <class Real>
void Stepper<Real>::set_potential(const Real* field, double factor,
                                  const std::array<double, 3>& bulk_correction) {
  const Box cells = state_.grid.projected_cells();
  state_.backend->for_each(cells,
                           Project<Real>{state_.grid, state_.unprojected(), state_.velocity});
  control_.bulk_correction = bulk_correction;
  write_control();
  state_.backend->for_each(
      cells, CarryPressure<Real>{state_.grid, field, static_cast<Real>(factor), bulk_correction,
                                 state_.velocity, state_.potential});
  state_.fill_ghosts_of_state();
}

template <class Real>
void Stepper<Real>::adopt_uncut_state() {
  const Layout& layout = state_.grid.layout;
  state_.backend->for_each(layout.interior(),
                           Project<Real>{state_.grid, state_.unprojected(), state_.velocity});
  CutProjection<Real>& projection = *state_.projection;
  projection.carry(projection.impulse(state_.control, 0));
  state_.fill_ghosts_of_state();
  state_.cut_faces->admit(true);
  scalars_.wet_cut_cells();
  read_control();
  project();
}

template <class Real>
void Stepper<Real>::resume(const Control& control, double window_from) {
  control_ = control;
  open_window(window_from);
  state_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
  predict_rates(setup_, state_, scalars_, false);
  read_control();
  if (rule_.predicts_each_step) control_.rates.clear_predictions();
  write_control();
}

// The limit for the prescribed values scales with time.cfl, so that a lower one refines every
// limit.
template <class Real>
void Stepper<Real>::open_window(double from) {
  Clock& clock = control_.clock;
  window_ = prescribed_.window(from, clock.earliest);
  state_.inflows.prepare(clock.time);
  clock.latest = std::max(window_.next_switch.before, clock.earliest);
  clock.prescribed_dt = window_.max_dt * setup_.time.cfl / TimeControl{}.cfl;
  if (state_.plan.any()) clock.prescribed_dt = state_.plan.follow(clock.prescribed_dt);
  write_control();
}

template <class Real>
void Stepper<Real>::pass_switch() {
  const SwitchTime passed = window_.next_switch;
  Clock& clock = control_.clock;
  clock.earliest = passed.after;
  open_window(clock.time);
  if (state_.motion) state_.motion->place(true);
  state_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
  if (prescribed_.flow_jumps(passed)) follow_jump();
  const double jump =
      pressure_spread(setup_, passed.after) - pressure_spread(setup_, passed.before);
  clock.limit = std::min(clock.limit, step_after_pressure_jump(setup_, jump));
  if (state_.plan.any()) clock.limit = std::min(clock.limit, state_.plan.dt_after_switch());
  clock.drag_limit = std::min(clock.drag_limit, state_.plan.first_drag_limit());
  clock.limit = prescribed_.first_step(passed.before, std::min(clock.limit, clock.prescribed_dt));
  write_control();
}

// An incompressible fluid follows a jump of an inflow or of the bulk velocity at once. The impulse
// that does this is no pressure to carry on, so the one from before is put back.
template <class Real>
void Stepper<Real>::follow_jump() {
  const Layout& layout = state_.grid.layout;
  const bool restores_potential = state_.needs.carries_pressure && !state_.projection;
  const auto earlier = restores_potential ? state_.scratch.borrow() : nullptr;
  std::array<double, 3> bulk_correction = control_.bulk_correction;
  if (restores_potential) {
    state_.device.copy(earlier.get() - layout.origin, state_.potential - layout.origin,
                       layout.size * sizeof(Real));
  }
  // The last step may be far too long for the new flow, which would pass for a blow-up.
  const double last_dt = std::exchange(control_.clock.dt, 0);
  project();
  control_.clock.dt = std::min(last_dt, 1 / control_.rates.of_flow().value());
  const double shrinks_by = control_.clock.dt / last_dt;
  for (double& part : bulk_correction) part *= shrinks_by;
  if (restores_potential) set_potential(earlier.get(), shrinks_by, bulk_correction);
}

template <class Real>
void Stepper<Real>::use_schemes(const Case& in_force) {
  state_.use_schemes(in_force);
  scalars_.use_schemes(in_force);
  rule_ = state_.given.rule;
  rule_.bulk = state_.bulk;
  recorded_step_ = {};
}

// The last step's CFL rate is converted to the new limits, and the predicted ones are found anew.
template <class Real>
void Stepper<Real>::change_schemes(const Case& in_force) {
  const CflCoefficients<Real> before = state_.given.equation.cfl_coefficients;
  use_schemes(in_force);
  const ArgMax rate = control_.rates.of_flow();
  const double ratio = state_.given.equation.cfl_coefficients.largest_ratio_to(before);
  control_.rates.flow = {ArgMax::of(magnitude_bits(rate.value() * ratio), rate.label())};
  control_.rates.clear_predictions();
  resume(control_, window_.from);
}

template <class Real>
bool Stepper<Real>::advance(std::int64_t last_step, double until, double last_sample) {
  const Clock& clock = control_.clock;
  bool needs_sample = false;
  while (!has_failed() && !obstacle_ && !needs_sample && clock.step < last_step &&
         clock.time < until) {
    if (is_at_switch()) {
      pass_switch();
    } else if (clock.time >= window_.to) {
      open_window(clock.time);
    }
    // An average needs a sample on each switch, and ten or more in a period.
    const double next_sample = last_sample + window_.max_dt / 2;
    const SwitchTime& next = window_.next_switch;
    take_steps(last_step, until <= next.after ? until : next.time,
               std::min({window_.to, next_sample, state_.inflows.prepare(clock.time)}));
    needs_sample = last_sample < never && (clock.time >= next_sample || is_at_switch());
  }
  if (skips_row_ghosts_) state_.fill_own_ghosts(state_.velocity, state_.potential, 1);
  return needs_sample;
}

// Takes one or more steps, which land on `until`, or end with the first that passes `pause`.
template <class Real>
void Stepper<Real>::take_steps(std::int64_t last_step, double until, double pause) {
  Clock& clock = control_.clock;
  // So short a step would leave more round-off in the pressure than change in the flow.
  const double negligible = std::sqrt(std::numeric_limits<Real>::epsilon());
  if (until - clock.time < negligible * std::min(clock.usual_dt, rule_.cap(clock))) {
    clock.start = clock.time = until;
    ++clock.step;
    return write_control();
  }
  if (until != clock.until) {
    clock.until = until;
    write_control();
  }
  const std::int64_t steps =
      std::min(steps_that_fit(std::min(until, pause)), last_step - clock.step);
  const std::array loans{state_.scratch.borrow_vector(), state_.scratch.borrow_vector()};
  if (!recorded_step_) {
    const Registers velocity{state_.velocity, loans[0].get(), loans[1].get()};
    recorded_step_ = [this, velocity] { step(velocity); };
    // NCCL's messages can be recorded, but not within a loop.
    const Communicator& communicator = state_.communicator;
    const bool can_record = state_.projection
                                ? communicator.is_alone() && state_.device.records_loops()
                                : !communicator.waits();
    if (can_record) recorded_step_ = state_.device.record(recorded_step_);
  }
  for (std::int64_t n = 0; n < steps; ++n) recorded_step_();
  read_control();
  look_for_obstacle();
}

template <class Real>
void Stepper<Real>::look_for_obstacle() {
  if (state_.motion && !has_failed()) obstacle_ = state_.motion->obstacle();
}

// How many steps can be queued without reading the clock: all but the last surely end before
// `time`.
template <class Real>
std::int64_t Stepper<Real>::steps_that_fit(double time) const {
  const bool is_watched = state_.motion && state_.motion->is_watched();
  const std::int64_t most =
      state_.device.is_gpu() && !is_watched ? 32 : 1;  // that a failure may waste
  Clock clock = control_.clock;
  std::int64_t steps = 0;
  do {
    clock.limit = rule_.cap(clock);
    clock.time += clock.limit * (1 + 10 * landing_slack);
  } while (++steps < most && clock.time < time);
  return steps;
}

template <class Real>
void Stepper<Real>::read_control() {
  control_ = state_.device.download(state_.control);
  control_.rates = state_.communicator.ranks().merged(control_.rates);
  control_.failure = find_failure(control_);
}

template <class Real>
void Stepper<Real>::write_control() {
  state_.device.upload(state_.control, control_);
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace squall

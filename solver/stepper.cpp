#include "solver/stepper.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/hydrostatics.hpp"

namespace squall {

template <class Real>
Stepper<Real>::Stepper(const Case& flow, Domain<Real>& domain, Eddies<Real>& eddies,
                       Scalars<Real>& scalars)
    : flow_(flow),
      domain_(domain),
      eddies_(eddies),
      scalars_(scalars),
      table_(flow.scheme == Scheme::wray || carries_pressure() ? wray : shu_osher),
      rule_(domain.drives.rule),
      schedule_(flow),
      skips_row_ghosts_(domain.backend->wraps_rows(domain.grid) && domain.amends_nothing() &&
                        scalars.count() == 0 && eddies.viscosity() == nullptr &&
                        !rule_.drives_change) {
  rule_.bulk = domain.bulk;
}

template <class Real>
void Stepper<Real>::step() {
  if (rule_.drives_change) look_ahead(true);
  domain_.courier.merge(&domain_.control->rates);
  domain_.backend->for_each(single_cell, BeginStep{domain_.control, rule_});
  eddies_.update(0);
  if (keeps_potential()) domain_.outlets->begin_step();
  for (int n = 0; n < stages; ++n) take_stage(table_[n], n);
}

// The result is left unprojected, beside its potential; the next stage projects it as it reads.
template <class Real>
void Stepper<Real>::take_stage(const StageRecipe& recipe, int number) {
  Domain<Real>& domain = domain_;
  const Span span{domain.control, recipe.starts_at, recipe.ends_at,
                  table_[(number + stages - 1) % stages].length()};
  Stage<Real> stage = domain.blank_stage();
  recipe.apply_to(stage, domain.velocity);
  scalars_.add_buoyancy(stage.physics, recipe.current);
  stage.physics.eddy_viscosity = eddies_.viscosity();
  stage.potential = domain.potential;
  stage.control = domain.control;
  stage.number = number;

  domain.advance(stage, scalars_.begin(recipe, number), span);
  scalars_.finish(recipe, span);
  domain.restrain(stage, span);
  const Unfinished<Real> divergence = domain.take_divergence(stage);
  if (domain.bulk.any()) {
    domain.backend->for_each(single_cell,
                             HoldBulkFlow{domain.control, domain.bulk, recipe.ends_at});
  }
  domain.solve_pressure(divergence, stage.next, domain.velocity[recipe.idle][0], domain.potential,
                        potential_weights(recipe));
  domain.fill_ghosts(stage.next, domain.potential, recipe.ends_at, !skips_row_ghosts_);
}

// Wray's stages keep an increment, and Shu and Osher's the step's first velocity.
template <class Real>
PotentialWeights Stepper<Real>::potential_weights(const StageRecipe& recipe) const {
  if (&table_ == &wray) return {domain_.control, recipe.length()};
  return {domain_.control, recipe.weights.tendency, keeps_potential() ? recipe.weights.kept : 0};
}

template <class Real>
void Stepper<Real>::look_ahead(bool over_next_step) {
  const Domain<Real>& domain = domain_;
  const Drives<Real>& drives = domain.drives;
  domain.backend->for_each(
      beside_walls(domain.grid, drives.walls),
      LookAtWalls<Real>{domain.grid, drives.walls, drives.physics.pace, domain.control,
                        over_next_step && drives.walls_unsteady});
  scalars_.look_at_sources(false);
  if (!over_next_step) scalars_.look_at_sources(true);
  if (!drives.physics.is_forced()) return;
  const auto look = [&]<bool Varies>(std::bool_constant<Varies>) {
    domain.backend->for_each(
        domain.grid.layout.interior(),
        LookAtForcing<Real, Varies>{domain.grid, drives.physics, domain.state(), domain.control,
                                    over_next_step && drives.forcing_unsteady});
  };
  drives.physics.forcing_varies() ? look(std::true_type{}) : look(std::false_type{});
}

template <class Real>
void Stepper<Real>::start(double time) {
  control_ = {};
  Clock& clock = control_.clock;
  clock.start = clock.time = time;
  clock.earliest = schedule_.first_time(time);
  open_window(time);
  domain_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
  look_ahead(false);
  read_control();
  if (!has_failed()) project();
  if (has_failed()) return;
  if (eddies_.viscosity() != nullptr) {
    eddies_.update(1);
    for (const StageRecipe& idle : initial_projections) take_stage(idle, 0);  // for their rates
  }
  look_ahead(false);
  read_control();
  if (has_failed()) return;
  const StepRule& rule = domain_.drives.rule;
  const double natural = std::min(rule.natural_dt(clock, control_.rates),
                                  domain_.plan.any() ? domain_.plan.first_dt : never);
  clock.limit = first_limit();
  clock.dt = rule.next_limit(clock, rule.natural_dt(clock, control_.rates));
  clock.usual_dt = natural < never ? std::max(natural, clock.dt) : clock.dt;
  if (rule_.drives_change) control_.rates.forget_drives();
  write_control();
}

// A projection lets some flow back into the bodies, so they take turns until little is left.
template <class Real>
void Stepper<Real>::project() {
  const int projections = domain_.bodies.any() ? 20 : 2;
  for (int n = 0; n < projections && !has_failed(); ++n) {
    control_.rates.flow = control_.rates.scalar = {};
    control_.rates.stratification = {};
    control_.rates.forget_drives();
    write_control();
    take_stage(initial_projections[n % 2], 0);
    read_control();
  }
  if (skips_row_ghosts_) domain_.fill_ghosts_of_state();
}

// Nothing tells how fast an unsteady drive or a source will act, so the step starts small and feels
// its way. So it does while drag damps what the start holds, however faint. Implicit diffusion
// starts with the explicit step, which smooths what is rough.
template <class Real>
double Stepper<Real>::first_limit() const {
  constexpr double caution = 0.01;
  const auto is_set = [](const Expression& amount) { return amount != Expression{}; };
  bool has_source = std::ranges::any_of(flow_.scalars, is_set, &Scalar::source);
  for (const Body& body : flow_.bodies) {
    has_source = has_source || std::ranges::any_of(body.scalars, is_set, &ScalarCondition::amount);
  }
  const StepRule& rule = domain_.drives.rule;
  Clock clock = control_.clock;
  clock.drive_dt = never;  // which is accurate from the first step on
  const double next = rule.next_limit(clock, rule.natural_dt(clock, control_.rates));
  double limit = domain_.plan.any() ? domain_.plan.first_dt : never;
  if (domain_.drives.has_outflow) limit = std::min(limit, first_step_of_draught(flow_));
  limit = std::min(limit, rule.cfl / (8 * control_.rates.forcing.stiffness.value()));
  if (rule.drives_change) limit = std::min(limit, next);  // over which to look ahead
  if (!has_source && !flow_.is_unsteady()) return limit;
  return schedule_.first_step(clock.at(1), std::min(limit, caution * std::min(next, rule.idle_dt)));
}

template <class Real>
void Stepper<Real>::carry(const Real* pressure, std::array<double, 3> bulk_acceleration) {
  const double duration = table_.back().length() * control_.clock.dt;
  for (double& part : bulk_acceleration) part *= duration;
  set_potential(pressure, duration, bulk_acceleration);
}

template <class Real>
void Stepper<Real>::set_potential(const Real* field, double factor,
                                  const std::array<double, 3>& bulk_correction) {
  const Box cells = domain_.grid.layout.interior();
  domain_.backend->for_each(cells,
                            Project<Real>{domain_.grid, domain_.state(), domain_.velocity[0]});
  control_.bulk_correction = bulk_correction;
  write_control();
  domain_.backend->for_each(
      cells, CarryPressure<Real>{domain_.grid, field, static_cast<Real>(factor), bulk_correction,
                                 domain_.velocity[0], domain_.potential});
  domain_.fill_ghosts_of_state();
}

template <class Real>
void Stepper<Real>::resume(const Control& control, double window_from) {
  control_ = control;
  open_window(window_from);
  domain_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
  look_ahead(false);
  read_control();
  if (rule_.drives_change) control_.rates.forget_drives();
  write_control();
}

// The limit goes with time.cfl, so that a lower one refines all.
template <class Real>
void Stepper<Real>::open_window(double from) {
  Clock& clock = control_.clock;
  window_ = schedule_.window(from, clock.earliest);
  clock.latest = std::max(window_.next_switch.before, clock.earliest);
  clock.drive_dt = window_.max_dt * rule_.cfl / TimeControl{}.cfl;
  if (domain_.plan.any()) clock.drive_dt = domain_.plan.follow(clock.drive_dt);
  write_control();
}

template <class Real>
void Stepper<Real>::pass_switch() {
  const SwitchTime passed = window_.next_switch;
  Clock& clock = control_.clock;
  clock.earliest = passed.after;
  open_window(clock.time);
  domain_.fill_ghosts_of_state();
  scalars_.fill_ghosts_of_state();
  if (schedule_.flow_jumps(passed)) follow_jump();
  if (domain_.plan.any()) clock.limit = std::min(clock.limit, domain_.plan.dt_after_switch());
  clock.limit = schedule_.first_step(passed.before, std::min(clock.limit, clock.drive_dt));
  write_control();
}

// An incompressible fluid follows a jump of an inflow or of the bulk velocity at once. The impulse
// that does this is no pressure to carry on, so the one from before is put back.
template <class Real>
void Stepper<Real>::follow_jump() {
  const Layout& layout = domain_.grid.layout;
  Real* earlier = domain_.velocity[2][2];  // which the projections leave alone
  std::array<double, 3> bulk_correction = control_.bulk_correction;
  domain_.device.copy(earlier - layout.origin, domain_.potential - layout.origin,
                      layout.size * sizeof(Real));
  // The last step may be far too long for the new flow, which would pass for a blow-up.
  const double last_dt = std::exchange(control_.clock.dt, 0);
  project();
  control_.clock.dt = std::min(last_dt, 1 / control_.rates.of_flow().value());
  const double shrinks_by = control_.clock.dt / last_dt;
  for (double& part : bulk_correction) part *= shrinks_by;
  if (carries_pressure()) set_potential(earlier, shrinks_by, bulk_correction);
}

template <class Real>
bool Stepper<Real>::advance(std::int64_t last_step, double until, double last_sample) {
  if (!recorded_step_) {
    // Among ranks, a step has to wait for messages.
    recorded_step_ = [this] { step(); };
    if (domain_.courier.is_alone()) recorded_step_ = domain_.device.record(recorded_step_);
  }
  const Clock& clock = control_.clock;
  bool needs_sample = false;
  while (!has_failed() && !needs_sample && clock.step < last_step && clock.time < until) {
    if (is_at_switch()) {
      pass_switch();
    } else if (clock.time >= window_.to) {
      open_window(clock.time);
    }
    // An average needs a sample on each switch, and ten or more in a period.
    const double next_sample = last_sample + window_.max_dt / 2;
    const SwitchTime& next = window_.next_switch;
    take_steps(last_step, until <= next.after ? until : next.time,
               std::min(window_.to, next_sample));
    needs_sample = last_sample < never && (clock.time >= next_sample || is_at_switch());
  }
  if (skips_row_ghosts_) domain_.fill_ghosts_of_state();
  return needs_sample;
}

// One or more, which land on `until`, or end with the first that passes `pause`.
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
  for (std::int64_t n = 0; n < steps; ++n) recorded_step_();
  read_control();
}

// How many steps can be queued unseen: all but the last surely end before `time`.
template <class Real>
std::int64_t Stepper<Real>::steps_that_fit(double time) const {
  const std::int64_t most = domain_.device.is_gpu() ? 32 : 1;  // that a failure may waste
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
  control_ = domain_.device.download(domain_.control);
  control_.rates = domain_.courier.ranks().merged(control_.rates);
  control_.failure = find_failure(control_);
}

template <class Real>
void Stepper<Real>::write_control() {
  domain_.device.upload(domain_.control, control_);
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace squall

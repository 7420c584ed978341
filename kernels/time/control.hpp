// The clock and the rule for the step size. Both live on the device, so that a step runs without
// waiting for the host. A "CFL rate" is the inverse of the longest stable step.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/core/argmax.hpp"
#include "kernels/core/formula.hpp"
#include "kernels/core/index.hpp"

namespace squall {

inline constexpr int most_stages = 4;

// A step is sized from the velocity of the step before, so its growth is capped.
inline constexpr double max_step_growth = 1.1;

struct Clock {
  std::int64_t step = 0;
  double start = 0;      // of the current or the last step
  double time = 0;       // the end of that step
  double dt = 0;         // the size of that step
  double limit = never;  // dt before it was shortened to land on `until`
  double until = never;
  double previous_dt = 0;
  double drag_limit = never;  // on dt, so that the pressure keeps up with an implicit drag
  // The recent step size. It equals dt, unless dt has just fallen by over half; then it decreases
  // as time passes. Formulas divide by usual_dt where a very short dt would amplify errors.
  double usual_dt = 0;

  // The longest step that resolves the prescribed values (boundary values, forcing, sources) in t.
  double prescribed_dt = never;
  // The times just after their last switch (a change of formula in t) and just before their next.
  // Times are clamped to this range, so a step that touches a switch sees its own side of it.
  double earliest = -never;
  double latest = never;

  [[nodiscard]] SQUALL_INLINE double between_switches(double when) const {
    return std::fmin(std::fmax(when, earliest), latest);
  }
  // The time at which expressions are evaluated, at this fraction of the step.
  [[nodiscard]] SQUALL_INLINE double at(double fraction) const {
    return between_switches(fraction >= 1 ? time + (fraction - 1) * dt : start + fraction * dt);
  }
  // An upper bound on the size of the next step.
  [[nodiscard]] SQUALL_INLINE double reach() const {
    return std::min({limit * max_step_growth, prescribed_dt, until - time});
  }
  // Two times around the present, for a finite difference of an expression in t. Were they closer,
  // round-off would show in the pressure.
  [[nodiscard]] SQUALL_INLINE std::array<double, 2> around_now() const {
    const double aside = std::min(usual_dt, prescribed_dt) / 50;
    return {between_switches(step == 0 ? time : time - aside), between_switches(time + aside)};
  }
};

// How the forcing f(u) limits the step. With J = df/du, a perturbation obeys du'/dt = J u'.
struct ForcingRates {
  ArgMax push;       // d(CFL rate)/dt due to f: the advective rate with f in place of u
  ArgMax stiffness;  // the largest row sum of |J|
  // The largest J_cc + sum |J_cd| over d != c, or 0: Gershgorin's bound on the rate of any rotation
  // or growth that J does not also damp.
  ArgMax turning;
  ArgMax advection;  // the advective CFL rate of u

  SQUALL_INLINE void merge(const ForcingRates& other) {
    push.merge(other.push);
    stiffness.merge(other.stiffness);
    turning.merge(other.turning);
    advection.merge(other.advection);
  }
};

// How sources that read the scalars limit the step. Both are CFL rates.
struct ReactionRates {
  ArgMax stability;  // which adds to that of the flow
  ArgMax accuracy;

  SQUALL_INLINE void merge(const ReactionRates& other) {
    stability.merge(other.stability);
    accuracy.merge(other.accuracy);
  }
};

// The maxima over the cells that limit the step. `flow` and `wall` are CFL rates.
struct StepRates {
  // Measured by each stage of the last step:
  std::array<ArgMax, most_stages> flow;
  std::array<ArgMax, most_stages> scalar;  // 4 |b| |grad(scalar)|, for buoyancy's push
  ArgMax stratification;                   // N^2 = b . grad(scalar), where the layering is stable
  ArgMax drag_lag;  // the advective CFL rate of the change that a stiff implicit drag made
  // Predicted for the next step:
  ArgMax wall;
  ForcingRates forcing;
  ReactionRates reactions;
  // |b| |d(source)/du| of buoyant scalars, a squared frequency like N^2. Sources that are linear in
  // the velocity are evaluated once, the others for each step. Those include the N^2 of a forcing
  // that reads a scalar.
  ArgMax linear_sources;
  ArgMax other_sources;

  static SQUALL_INLINE ArgMax highest(const std::array<ArgMax, most_stages>& by_stage) {
    ArgMax peak;
    for (const ArgMax& stage : by_stage) peak.merge(stage);
    return peak;
  }
  [[nodiscard]] SQUALL_INLINE ArgMax of_flow() const { return highest(flow); }

  SQUALL_INLINE void clear_predictions() {
    wall = other_sources = {};
    forcing = {};
    reactions = {};
  }

  SQUALL_INLINE void merge(const StepRates& other) {
    for (int n = 0; n < most_stages; ++n) {
      flow[n].merge(other.flow[n]);
      scalar[n].merge(other.scalar[n]);
    }
    stratification.merge(other.stratification);
    drag_lag.merge(other.drag_lag);
    wall.merge(other.wall);
    forcing.merge(other.forcing);
    reactions.merge(other.reactions);
    linear_sources.merge(other.linear_sources);
    other_sources.merge(other.other_sources);
  }
};

// The volume flux out through the open boundaries, before outlet balancing brings `net` to zero.
struct BoundaryFlux {
  double net = 0;
  double gross = 0;
  double slack = 0;        // how much of `net` may be due to sampling the inflows on the mesh
  double outlet_area = 0;  // of the outflows' fluid faces

  SQUALL_INLINE void merge(const BoundaryFlux& other) {
    net += other.net;
    gross += other.gross;
    slack += other.slack;
    outlet_area += other.outlet_area;
  }

  [[nodiscard]] SQUALL_INLINE bool cannot_balance() const {
    return outlet_area == 0 && std::fabs(net) > slack + 1e-6 * gross;
  }
  // The outward velocity of a face after balancing. Outflows share the net flux in proportion to
  // area. With no outflow, the inflow faces share it in proportion to their speeds. `outlet` is the
  // aperture of an outflow's face, or 0.
  [[nodiscard]] SQUALL_INLINE double balanced(double speed, double outlet) const {
    if (outlet_area > 0) return speed - outlet * net / outlet_area;
    return gross > 0 ? speed - std::fabs(speed) * net / gross : speed;
  }
};

// The volume integral of a velocity.
struct Momentum : std::array<double, 3> {
  SQUALL_INLINE void merge(const Momentum& other) {
    for (int c = 0; c < 3; ++c) (*this)[c] += other[c];
  }
};

struct Failure {
  enum class Cause : std::uint8_t {
    none,
    velocity,
    scalar,
    wall,
    imbalance,
    forcing,
    pressure,
    vanishing_step
  };
  Cause cause = Cause::none;
  ArgMax where;
};

struct Control {
  Clock clock;
  StepRates rates;
  Momentum momentum{};                      // of the last stage's result
  std::array<double, 3> bulk_correction{};  // added to the velocity by the projection
  BoundaryFlux boundary_flux;               // of the last stage
  // With bodies: what has held the bulk velocity in the last step, and that step's direct solves.
  std::array<double, 3> bulk_acceleration{};
  int pressure_solves = 0;
  Failure failure;  // the first one, which stops the clock
};

// Detects a blow-up from the rates of the earliest stage that shows it, while it is still local:
// the next pressure solve spreads it everywhere.
SQUALL_INLINE Failure find_failure(const Control& control) {
  constexpr double hopeless = 100;  // times the stability limit
  if (control.failure.cause != Failure::Cause::none) return control.failure;
  const StepRates& rates = control.rates;
  if (!std::isfinite(rates.wall.value())) return {Failure::Cause::wall, rates.wall};
  if (control.boundary_flux.cannot_balance()) return {Failure::Cause::imbalance, {}};
  for (int n = 0; n < most_stages; ++n) {
    const bool sound = rates.flow[n].value() * control.clock.dt < hopeless;
    if (!sound) return {Failure::Cause::velocity, rates.flow[n]};
    if (!std::isfinite(rates.scalar[n].value())) return {Failure::Cause::scalar, rates.scalar[n]};
  }
  const ArgMax& push = rates.forcing.push;
  if (!std::isfinite(push.value())) return {Failure::Cause::forcing, push};
  return {};
}

// The part of a step that one RK stage covers, in fractions of the step.
struct StageInterval {
  const Control* control = nullptr;
  double from = 1;
  double to = 1;
  double before = 1;  // the length of the previous stage
  // What the stage's result holds: the new state or, for diagnostics, du/dt.
  enum class Result : std::uint8_t { state, rate };
  Result result = Result::state;

  [[nodiscard]] SQUALL_INLINE bool gives_rate() const { return result == Result::rate; }
  [[nodiscard]] SQUALL_INLINE double start() const { return control->clock.at(from); }
  [[nodiscard]] SQUALL_INLINE double end() const { return control->clock.at(to); }
  [[nodiscard]] SQUALL_INLINE double duration() const { return (to - from) * control->clock.dt; }
  // The duration that the stage would have in a step of size usual_dt.
  [[nodiscard]] SQUALL_INLINE double usual_duration() const {
    return (to - from) * control->clock.usual_dt;
  }

  // This stage's duration over the previous one's, which rescales the potential phi = p dt.
  [[nodiscard]] SQUALL_INLINE double carry() const {
    const Clock& clock = control->clock;
    if (from == to) return 0;
    return duration() / (before * (from == 0 ? clock.previous_dt : clock.dt));
  }
};

// The bulk velocities to hold along periodic axes.
struct BulkFlow {
  std::array<bool, 3> held{};
  std::array<Formula, 3> target;
  std::array<double, 3> inv_least_gap{};
  double volume = 0;              // of the domain
  std::array<double, 3> share{};  // of `volume`, over which each target is the mean

  [[nodiscard]] SQUALL_INLINE bool any() const { return held[0] || held[1] || held[2]; }
  [[nodiscard]] SQUALL_INLINE double at(int c, double time) const {
    Variables variables{};
    variables[time_variable] = time;
    return target[c](variables);
  }
};

struct StepRule {
  double cfl = 0;
  double per_crossing = 0;          // as in CflCoefficients
  double per_stiffness = 0;         // likewise, for the rate of a drag or rotation
  double per_frequency = 0;         // the CFL rate at which a wave of unit frequency is accurate
  double max_dt = never;            // time.max_dt
  double implicit_dt = never;       // the limit for accurate implicit diffusion
  double fixed_dt = 0;              // none if 0
  double idle_dt = 1;               // used if nothing limits the step
  bool predicts_each_step = false;  // whether the predicted rates are renewed for each step
  int buoyant_scalars = 0;
  BulkFlow bulk;

  // Solves dt (rate + push dt) = cfl, with push = d(rate)/dt, for stability at the step's end too.
  [[nodiscard]] SQUALL_INLINE double stable_dt(const Clock& clock, const StepRates& rates) const {
    double rate = std::max(rates.of_flow().value(), rates.wall.value()) +
                  rates.forcing.stiffness.value() * per_stiffness +
                  rates.reactions.stability.value();
    if (clock.step > 0) rate += rates.forcing.push.value() * clock.dt;  // gained in the last step
    SQUALL_NO_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!bulk.target[c].varies() || clock.reach() == never) continue;
      const double ahead = clock.between_switches(clock.time + clock.reach());
      rate += std::fabs(bulk.at(c, ahead) - bulk.at(c, clock.at(1))) * bulk.inv_least_gap[c] *
              per_crossing;
    }
    const double lift = StepRates::highest(rates.scalar).value();
    const double push = rates.forcing.push.value() + lift * per_crossing / 2;
    const double dt = 2 * cfl / (rate + std::sqrt(rate * rate + 4 * cfl * push));
    // An unstable layer also gets two steps to an e-folding.
    return lift * dt * dt > cfl ? std::sqrt(cfl / lift) : dt;
  }

  // The longest step that resolves the waves, growth and drag due to forcing, sources and buoyancy.
  [[nodiscard]] SQUALL_INLINE double accurate_dt(const StepRates& rates) const {
    const ForcingRates& forcing = rates.forcing;
    const double turning = forcing.turning.value();
    const double squared_buoyancy =
        rates.stratification.value() +
        std::max(rates.linear_sources.value(), rates.other_sources.value());
    // The whole GPU waits for this one thread, so skip the slow square roots where possible.
    if (forcing.stiffness.value() == 0 && squared_buoyancy == 0) return never;
    const double frequency = std::sqrt(turning * turning + buoyant_scalars * squared_buoyancy);
    // A drag of rate k limits the step only while it changes the flow: with r = |f| / |u|, a
    // fraction r / k of the velocity has yet to relax. So a sponge near its balance costs nothing.
    const double stiffness = forcing.stiffness.value();
    const double change = std::fmin(stiffness, forcing.push.value() / forcing.advection.value());
    return cfl / std::max(per_frequency * frequency, 3 * std::sqrt(stiffness * change));
  }

  // The step that stability and accuracy allow, before the caps on growth and by the user.
  [[nodiscard]] SQUALL_INLINE double natural_dt(const Clock& clock, const StepRates& rates) const {
    const double reactions = rates.reactions.accuracy.value();
    return std::min({stable_dt(clock, rates), accurate_dt(rates),
                     reactions > 0 ? cfl / reactions : never, implicit_dt, clock.prescribed_dt});
  }

  // An implicit drag meets the pressure of the stage before. Where that is out of date, fluid slips
  // through and is stopped in the next stage. This keeps that change to 2% of the highest speed at
  // the default cfl. The limit is apart from Clock::limit, as it may recover far sooner.
  [[nodiscard]] SQUALL_INLINE double next_drag_limit(const Clock& clock,
                                                     const StepRates& rates) const {
    if (clock.drag_limit == never || clock.step == 0) return clock.drag_limit;
    const double room = cfl / 40 * rates.forcing.advection.value() / rates.drag_lag.value();
    // In a few fixed ratios, so that round-off in the lag seldom changes the step.
    const double ratio =
        std::exp2(std::floor(4 * std::fmax(std::fmin(std::log2(room) / 2, 1), -2)) / 4);
    return std::min(clock.drag_limit, clock.limit) * ratio;
  }

  // The longest step that may follow, whatever the flow does.
  [[nodiscard]] SQUALL_INLINE double cap(const Clock& clock) const {
    if (fixed_dt > 0) return fixed_dt;
    return std::min({clock.limit * max_step_growth, max_dt, implicit_dt, clock.prescribed_dt});
  }

  [[nodiscard]] SQUALL_INLINE double next_limit(const Clock& clock, double natural) const {
    if (fixed_dt > 0) return fixed_dt;
    const double limit = std::min(natural, cap(clock));
    return limit == never ? idle_dt : limit;
  }
};

// A step may be longer than its limit by this fraction, rather than leave a sliver.
inline constexpr double landing_slack = 1e-6;

// Sizes the next step and moves the clock to its end.
struct BeginStep {
  Control* control;
  StepRule rule;

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    constexpr double evened_steps = 4;
    const Control seen = *control;  // all loads come first, so that they overlap
    if (const Failure failure = find_failure(seen); failure.cause != Failure::Cause::none) {
      control->failure = failure;
      return;
    }
    Clock clock = seen.clock;
    const double natural = rule.natural_dt(clock, seen.rates);
    clock.limit = rule.next_limit(clock, natural);
    clock.drag_limit = rule.next_drag_limit(seen.clock, seen.rates);
    const double longest = std::min(clock.limit, clock.drag_limit);
    const double remaining = clock.until - clock.time;
    const double steps_left = std::max(1.0, std::ceil(remaining / longest - landing_slack));
    clock.previous_dt = clock.dt;
    clock.dt = steps_left <= evened_steps ? remaining / steps_left : longest;
    clock.usual_dt =
        std::max(clock.dt, std::min({clock.usual_dt - clock.dt, natural, clock.drag_limit}));
    clock.start = clock.time;
    clock.time = steps_left == 1 ? clock.until : clock.start + clock.dt;
    ++clock.step;
    const bool moved = clock.time > clock.start && clock.limit > 0;
    if (!moved) {
      control->failure = {Failure::Cause::vanishing_step, seen.rates.of_flow()};
      return;
    }
    control->clock = clock;
    control->pressure_solves = 0;
    control->rates.flow = control->rates.scalar = {};
    control->rates.stratification = control->rates.drag_lag = {};
    if (rule.predicts_each_step) control->rates.clear_predictions();
  }
};

// Finds the uniform velocity correction that brings the bulk velocity to its target. Being uniform,
// it has no divergence, and the gradient of the potential has no mean along a periodic axis.
struct HoldBulkFlow {
  Control* control;
  BulkFlow bulk;
  double fraction;  // of the step

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    for (int c = 0; c < 3; ++c) {
      if (!bulk.held[c]) continue;
      control->bulk_correction[c] = bulk.at(c, control->clock.at(fraction)) * bulk.share[c] -
                                    control->momentum[c] / bulk.volume;
    }
  }
};

}  // namespace squall

// Predicts the rates by which moving walls, forcing and sources will limit the next step, before
// the velocity shows their effect.
#pragma once

#include <cmath>

#include "kernels/boundary/conditions.hpp"
#include "kernels/momentum/projection.hpp"
#include "kernels/momentum/terms.hpp"
#include "kernels/scalar/stage.hpp"

namespace squall {

// Unsteady prescribed values are sampled at the middle and end of the longest possible next step.
struct PredictionTimes {
  std::array<double, 2> times;
  int samples;

  SQUALL_INLINE PredictionTimes(const Clock& clock, bool unsteady)
      : times{clock.at(1), clock.at(1)}, samples(unsteady ? 2 : 1) {
    if (!unsteady) return;
    times = {clock.between_switches(clock.time + clock.reach() / 2),
             clock.between_switches(clock.time + clock.reach())};
  }
};

// An accessor for a uniform velocity.
template <class Real>
struct UniformStencil {
  const Layout& layout;
  std::array<Real, 3> velocity;

  [[nodiscard]] SQUALL_INLINE bool spans(int d) const { return layout.spans(d); }
  SQUALL_INLINE Real operator()(int c, const Index& /*offset*/) const { return velocity[c]; }
};

// The CFL rate that a cell would have if it moved with a wall or inflow that it touches.
template <class Real>
SQUALL_INLINE ArgMax wall_rate(const Grid<Real>& grid, const VelocityConditions& boundary,
                               const CflCoefficients<Real>& cfl_coefficients, const Index& cell,
                               double time) {
  ArgMax highest;
  for (int face = 0; face < 6; ++face) {
    const int d = face / 2;
    const int side = face % 2;
    if (!boundary.is_no_slip(d, side) || !grid.touches(d, side, cell[d])) continue;
    UniformStencil<Real> u{grid.layout, {}};
    for (int c = 0; c < 3; ++c) {
      if (c != d && grid.is_boundary_face(c, cell[c])) continue;
      u.velocity[c] = boundary[c][d][side].on_face(grid, c, d, side, cell, time);
    }
    const Real rate = cfl_rate(u, grid.spacings(cell), cfl_coefficients);
    highest.merge(ArgMax::of(magnitude_bits(rate), grid.label(cell)));
  }
  return highest;
}

// d(formula)/du_d by secants, given the formula's `value` at `variables`. Each component is moved
// away from zero by change + speed / 1000: drag stiffens in that direction, and the jump of sign(u)
// at zero is avoided. Speeds below `creep` move no fluid, so a derivative that is steep only there,
// as that of sqrt(abs(u)) is, is capped at the secant over `creep`.
SQUALL_INLINE std::array<double, 3> velocity_derivatives(const Formula& formula,
                                                         Variables variables, double value,
                                                         double change, double creep,
                                                         const Layout& layout) {
  double speed = 0;
  bool was_at_rest = false;
  for (int d = 0; d < 3; ++d) {
    double& velocity = variables[velocity_variable + d];
    if (velocity == 0 && layout.spans(d)) {
      velocity = 1e-30;
      was_at_rest = true;
    }
    speed = std::fmax(speed, std::fabs(velocity));
  }
  if (was_at_rest) value = formula(variables);
  const double nudge = change + 1e-3 * speed;
  std::array<double, 3> slopes{};
  for (int d = 0; d < 3; ++d) {
    if (!layout.spans(d)) continue;
    const auto secant = [&](double length) {
      Variables nudged = variables;
      const double by = std::copysign(length, variables[velocity_variable + d]);
      nudged[velocity_variable + d] += by;
      return (formula(nudged) - value) / by;
    };
    slopes[d] = secant(nudge);
    if (speed + nudge >= creep || slopes[d] == 0) continue;
    if (const double wide = secant(creep); std::fabs(wide) < std::fabs(slopes[d])) slopes[d] = wide;
  }
  return slopes;
}

// The ForcingRates of one cell. The Jacobian is a secant over the velocity |f| * reach that the
// forcing can add in the next step, so it detects a quadratic drag in a fluid still at rest.
template <bool Varies, class Real, class Stencil>
SQUALL_INLINE ForcingRates forcing_rates(const Grid<Real>& grid,
                                         const MomentumEquation<Real>& equation, const Stencil& u,
                                         const Index& cell, double time, double reach) {
  Real push = 0;
  Real advection = 0;
  double stiffness = 0;
  double turning = 0;
  SQUALL_UNROLL
  for (int c = 0; c < 3; ++c) {
    if (!grid.spans(c) || grid.is_boundary_face(c, cell[c])) continue;
    const Formula& forcing = equation.acceleration[c];
    double acceleration = forcing.constant;
    std::array<double, 3> row{};
    if constexpr (Varies) {
      const Variables variables = forcing_variables(grid, equation, u, c, cell, time);
      acceleration = forcing(variables);
      if (equation.forcing_reads_velocity) {
        const double creep = reach > 0 ? 1e-3 * grid.axis[c].width[cell[c]] / reach : 0;
        row = velocity_derivatives(forcing, variables, acceleration,
                                   std::fabs(acceleration) * reach, creep, grid.layout);
      }
    } else {
      SQUALL_UNROLL
      for (int d = 0; d < 3; ++d) {
        row[d] = equation.per_velocity[c][d];
        if (row[d] != 0) acceleration += equation.per_velocity[c][d] * at_face<Real>(u, c, d);
      }
    }
    const Spacing<Real> spacing = grid.axis[c].spacing(cell[c]);
    push += equation.cfl_coefficients.advective_rate(static_cast<Real>(acceleration), spacing);
    const double row_sum = std::fabs(row[0]) + std::fabs(row[1]) + std::fabs(row[2]);
    if (!std::isfinite(row_sum)) continue;  // the secant has left the formula's domain
    if (equation.forcing_reads_velocity || equation.has_linear_forcing) {
      advection += equation.cfl_coefficients.advective_rate(u(c, here()), spacing);
    }
    stiffness = std::fmax(stiffness, row_sum);
    turning = std::fmax(turning, row_sum + 2 * std::fmin(row[c], 0.0));
  }
  return {ArgMax::of(magnitude_bits(push), grid.label(cell)),
          ArgMax::of(magnitude_bits(stiffness), 0), ArgMax::of(magnitude_bits(turning), 0),
          ArgMax::of(magnitude_bits(advection), 0)};
}

template <class Real>
struct PredictWallRate {
  Grid<Real> grid;
  VelocityConditions boundary;
  CflCoefficients<Real> cfl_coefficients;
  Control* control;
  bool unsteady;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const PredictionTimes window(control->clock, unsteady);
    for (int n = 0; n < window.samples; ++n) {
      control->rates.wall.merge_shared(
          wall_rate(grid, boundary, cfl_coefficients, cell, window.times[n]));
    }
  }
};

template <class Real, bool Varies>
struct PredictForcingRates {
  Grid<Real> grid;
  MomentumEquation<Real> equation;
  Unprojected<Real> state;
  Control* control;
  bool unsteady;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const PredictionTimes window(control->clock, unsteady);
    const ProjectingStencil<Real> u{grid, state, cell};
    const double reach = control->clock.reach() < never ? control->clock.reach() : 0;
    for (int n = 0; n < window.samples; ++n) {
      const ForcingRates rates =
          forcing_rates<Varies>(grid, equation, u, cell, window.times[n], reach);
      ForcingRates& highest = control->rates.forcing;
      highest.push.merge_shared(rates.push);
      highest.stiffness.merge_shared(rates.stiffness);
      highest.turning.merge_shared(rates.turning);
      highest.advection.merge_shared(rates.advection);
    }
  }
};

// A source S(u) of a scalar with buoyancy b causes waves, or growth, at rates up to
// sqrt(|b| |dS/du|). This kernel finds the largest square of that rate.
template <class Real>
struct PredictSourceRate {
  ScalarStage<Real> stage;
  bool is_linear;  // in the velocity, with factors that are constant in time
  ArgMax* highest;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const double time = stage.control->clock.at(1);
    const Variables variables = is_linear ? stage.grid.variables(no_component, cell, time)
                                          : source_variables(stage, cell, time);
    const double dt = stage.control->clock.usual_dt;
    const double creep = dt > 0 && !is_linear ? 1e-3 * stage.grid.axis[0].width[cell[0]] / dt : 0;
    const auto [x, y, z] = velocity_derivatives(stage.source, variables, stage.source(variables),
                                                is_linear ? 1 : 0, creep, stage.grid.layout);
    const double rate = stage.buoyancy * std::sqrt(x * x + y * y + z * z);
    if (std::isfinite(rate)) highest->merge_shared(ArgMax::of(magnitude_bits(rate), 0));
  }
};

}  // namespace squall

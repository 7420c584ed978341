// A moving body's state, and the law of its motion: what is prescribed, and its mass and springs.
// Masses and forces are over the fluid's density.
#pragma once

#include <array>
#include <cmath>

#include "kernels/core/formula.hpp"
#include "kernels/linear/invert.hpp"
#include "kernels/motion/placement.hpp"
#include "kernels/time/control.hpp"

namespace squall {

// All that a restart needs of a body.
struct BodyState {
  Screw shift{};  // of the pivot, and the angles in radians: as given, or the integral of the spin
  Quaternion turn{{1, 0, 0, 0}};
  Screw velocity{};
  Screw acceleration{};
};

struct MotionLaw {
  Placement at_rest;
  std::array<Formula, 6> shift;  // as in BodyState
  Index turning_order{};         // the axes about which it is turned, from the last to the first
  std::array<bool, 6> is_free{};
  // Of a free body:
  double mass = 0;
  double volume = 0;  // of the fluid that it displaces; negative for what it holds
  Point centroid{};   // from the pivot, in its own axes
  Matrix inertia{};   // about that centroid, likewise
  Point gravity{};
  std::array<Formula, 3> forcing;  // of the fluid, unless it is a drag or reads a scalar
  Point domain_start{};
  Screw stiffness{};
  Screw damping{};

  [[nodiscard]] SQUALL_INLINE bool turns_freely() const {
    return is_free[3] || is_free[4] || is_free[5];
  }
  [[nodiscard]] SQUALL_INLINE bool any_free() const {
    return is_free[0] || is_free[1] || is_free[2] || turns_freely();
  }

  // Sets the freedoms that are not free, at a fraction of the step.
  SQUALL_INLINE void prescribe(const Clock& clock, double fraction, BodyState& state) const {
    for (int n = 0; n < (turns_freely() ? 3 : 6); ++n) {
      if (!is_free[n]) differentiate(n, clock, clock.at(fraction), state);
    }
    if (turns_freely()) return;
    // Each rate of an angle spins the body about an axis that the later rotations have turned.
    Quaternion turn{{1, 0, 0, 0}};
    Point spin{};
    Point spin_rate{};
    for (const int d : turning_order) {
      const Point axis = turn.matrix().times(unit_vector(d));
      add_to(spin_rate, axis, state.acceleration[3 + d]);
      add_to(spin_rate, cross(spin, axis), state.velocity[3 + d]);
      add_to(spin, axis, state.velocity[3 + d]);
      turn = turn.after(Quaternion::about(d, state.shift[3 + d]));
    }
    state.turn = turn;
    state.velocity = Screw::of(state.velocity.along(), spin);
    state.acceleration = Screw::of(state.acceleration.along(), spin_rate);
  }

  [[nodiscard]] SQUALL_INLINE Placement placed(const BodyState& state) const {
    Placement place = at_rest;
    place.velocity = state.velocity;
    place.acceleration = state.acceleration;
    if (!place.travels) return place;
    place.rotation = state.turn.matrix();
    add_to(place.pivot, state.shift.along());
    place.middle = place.pivot;
    add_to(place.middle, place.rotation.times(difference(at_rest.middle, at_rest.pivot)));
    return place;
  }

  // The momentum, and its moment about the pivot, that goes with a velocity.
  [[nodiscard]] SQUALL_INLINE Screw momentum(const Matrix& rotation, const Screw& velocity) const {
    const Point arm = rotation.times(centroid);
    Screw sum =
        Screw::of({}, rotation.times(inertia.times(rotation.transposed_times(velocity.about()))));
    sum.merge(Screw::acting_at(arm, velocity.at(arm)), mass);
    return sum;
  }

  // All but the flow's force: weight, buoyancy, springs and dampers, less what the spin and the
  // prescribed freedoms take. The forcing of a fluid at rest stands for a pressure gradient, so it
  // acts on the displaced fluid's mass. What a velocity adds, as in Coriolis's force, acts on its
  // own.
  [[nodiscard]] SQUALL_INLINE Screw own_load(const BodyState& state, const Control& control,
                                             double time) const {
    const Matrix rotation = state.turn.matrix();
    const Point arm = rotation.times(centroid);
    const Point spin = state.velocity.about();
    Point force{};
    Variables still{};
    still[time_variable] = time;
    for (int d = 0; d < 3; ++d) {
      const double period = at_rest.period[d];
      const double at = at_rest.pivot[d] + state.shift[d] + arm[d];
      still[position_variable + d] =
          period > 0 ? at - period * std::floor((at - domain_start[d]) / period) : at;
    }
    Variables moving = still;
    for (int d = 0; d < 3; ++d) moving[velocity_variable + d] = state.velocity.at(arm)[d];
    for (int d = 0; d < 3; ++d) {
      const double push = forcing[d](still);
      force[d] = (mass - volume) * gravity[d] + volume * (push + control.bulk_acceleration[d]) +
                 mass * (forcing[d](moving) - push);
    }
    add_to(force, cross(spin, cross(spin, arm)), -mass);
    Screw load = Screw::acting_at(arm, force);
    load.merge(
        Screw::of({}, cross(spin, rotation.times(inertia.times(rotation.transposed_times(spin))))),
        -1);
    Screw given{};
    for (int n = 0; n < 6; ++n) {
      load[n] -= stiffness[n] * state.shift[n] + damping[n] * state.velocity[n];
      given[n] = is_free[n] ? 0 : state.acceleration[n];
    }
    load.merge(momentum(rotation, given), -1);
    return load;
  }

  // The inverse of the mass matrix in the free freedoms, with `added` on its diagonal.
  [[nodiscard]] SQUALL_INLINE std::array<Screw, 6> mobility(const Matrix& rotation,
                                                            const Screw& added) const {
    std::array<Screw, 6> rows{};
    for (int n = 0; n < 6; ++n) {
      if (!is_free[n]) continue;
      rows[n][n] = 1;
      rows[n] = momentum(rotation, rows[n]);
      rows[n][n] += added[n];
      for (int m = 0; m < 6; ++m) rows[n][m] = is_free[m] ? rows[n][m] : 0;
    }
    invert(rows, 6);
    return rows;
  }

 private:
  // By a parabola through three times that lie on this side of any switch. Before the first step
  // no step's size is known.
  SQUALL_INLINE void differentiate(int n, const Clock& clock, double time, BodyState& state) const {
    const auto at = [&](double when) {
      Variables variables{};
      variables[time_variable] = when;
      return shift[n](variables);
    };
    const double usual =
        clock.usual_dt > 0 ? clock.usual_dt
                           : std::fmin(clock.prescribed_dt, 1e-4 * std::fmax(std::fabs(time), 1.0));
    const double aside = std::fmin(usual / 50, (clock.latest - clock.earliest) / 2);
    const double middle = std::fmin(std::fmax(time, clock.earliest + aside), clock.latest - aside);
    const std::array values{at(middle - aside), at(middle), at(middle + aside)};
    state.shift[n] = at(time);
    state.acceleration[n] =
        aside > 0 ? ((values[2] - values[1]) - (values[1] - values[0])) / (aside * aside) : 0;
    state.velocity[n] =
        aside > 0 ? (values[2] - values[0]) / (2 * aside) + (time - middle) * state.acceleration[n]
                  : 0;
  }
};

}  // namespace squall

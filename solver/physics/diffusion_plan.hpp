// Along which axes diffusion is implicit, and how long a step stays accurate then.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/momentum/stencil.hpp"
#include "solver/case/case.hpp"
#include "solver/time/runge_kutta.hpp"

namespace squall {

struct DiffusionPlan {
  std::array<bool, 3> is_implicit{};  // by the user's axis
  double first_dt = 0;                // the step that explicit diffusion would allow
  double max_dt = 0;

  [[nodiscard]] bool any() const { return is_implicit[0] || is_implicit[1] || is_implicit[2]; }
  // The longest step at which Crank-Nicolson still damps the short waves that a switch excites.
  [[nodiscard]] double dt_after_switch() const { return 8 * first_dt; }
  // Tightens the limit that prescribed values set on the step, by up to 8 times, since
  // Crank-Nicolson is only of second order. Steps below dt_after_switch() are not shortened.
  [[nodiscard]] double follow(double prescribed_dt) const {
    return std::clamp(dt_after_switch(), prescribed_dt / 8, prescribed_dt);
  }

  // A coefficient along each of the given user's axes, or 0 where diffusion is implicit.
  template <class Real>
  [[nodiscard]] std::array<Real, 3> explicit_part(double coefficient, const Index& axes) const {
    std::array<Real, 3> part{};
    for (int d = 0; d < 3; ++d) part[d] = static_cast<Real>(is_implicit[axes[d]] ? 0 : coefficient);
    return part;
  }
};

// The plan follows from the case alone, by a model of what a step costs, and never from a timing.
DiffusionPlan plan_diffusion(const Case& setup);

// The least distance between opposite physical boundaries or, with none, the shortest period.
double outer_length(const Case& setup);

// The coefficients as they are if all diffusion is explicit.
CflCoefficients<double> explicit_cfl_coefficients(const Case& setup, const TimeScheme& scheme);

// Three stages or four, whichever covers a given time with fewer. Chosen from the case alone.
const TimeScheme& soonest_explicit_scheme(const Case& setup);

}  // namespace squall

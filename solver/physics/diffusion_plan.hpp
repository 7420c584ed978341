// Where diffusion and drag are implicit, and how long a step stays accurate then.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/linear/implicit_diffusion.hpp"
#include "solver/time/outlook.hpp"

namespace squall {

struct DiffusionPlan {
  std::array<bool, 3> is_implicit{};  // by the user's axis
  double first_dt = 0;                // the step that explicit diffusion would allow
  double max_dt = 0;
  // With layers, the one implicit axis is the slab axis. The planes between them, which are counted
  // over the whole mesh, have at most this curvature_bound().
  ImplicitLayers layers{};
  double explicit_curvature = never;
  double drag_rate = 0;  // the highest of a linear drag if that is implicit, or else 0

  [[nodiscard]] bool any() const { return is_implicit[0] || is_implicit[1] || is_implicit[2]; }
  // The pressure at a start or a switch may last no longer than the drag takes to act.
  [[nodiscard]] double first_drag_limit() const { return drag_rate > 0 ? 0.5 / drag_rate : never; }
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
  // What a stage takes: that part, or with layers all.
  template <class Real>
  [[nodiscard]] std::array<Real, 3> stage_part(double coefficient, const Index& axes) const {
    return (layers.are_whole() ? *this : DiffusionPlan{}).explicit_part<Real>(coefficient, axes);
  }
};

// The plan follows from the case alone, by a model of what a step costs, and never from a timing.
DiffusionPlan plan_diffusion(const Case& setup);

}  // namespace squall

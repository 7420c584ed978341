#include "solver/physics/diffusion_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "solver/case/axes.hpp"
#include "solver/forcing/drag_plan.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {
namespace {

// A step's cost with diffusion implicit along so many axes, in that share of the cells, relative to
// three explicit stages.
double cost_of(int implicit_axes, double share) { return 1.2 + share * implicit_axes; }

double strongest_diffusivity(const Case& setup) {
  double strongest = setup.viscosity;
  for (const Scalar& scalar : setup.scalars) strongest = std::max(strongest, scalar.diffusivity);
  return strongest;
}

// Crank-Nicolson damps the shortest waves ever more slowly as the step grows, hence a cap in
// explicit steps. The step must also be short beside the decay time of the largest eddies.
double longest_accurate_step(const Case& setup, double explicit_dt) {
  const double length = outer_length(setup);
  const double decay_time =
      length * length / (std::numbers::pi * std::numbers::pi * strongest_diffusivity(setup));
  return std::min(most_explicit_steps * explicit_dt, std::max(decay_time / 100, explicit_dt));
}

// The thinnest layers that hold all cells with a higher curvature, and the links of those cells.
std::optional<ImplicitLayers> layers_above(const std::vector<double>& curvature, double most) {
  const auto cells = static_cast<int>(curvature.size());
  ImplicitLayers best{0, 0};
  int first = 0;  // of the run of cells in hand
  for (int i = 0; i <= cells; ++i) {
    if (i < cells && curvature[i] <= most) continue;
    const ImplicitLayers around{first == 0 ? 0 : first + 1, i == cells ? cells : i - 1};
    if (around.from - around.below > best.from - best.below) best = around;
    first = i + 1;
  }
  return best.from - best.below > 1 ? std::optional(best) : std::nullopt;
}

}  // namespace

DiffusionPlan plan_diffusion(const Case& setup) {
  DiffusionPlan best{.drag_rate = implicit_drag_rate(setup)};
  if (setup.diffusion == Diffusion::explicit_steps || strongest_diffusivity(setup) == 0)
    return best;
  const Outlook outlook(setup, wray, best.drag_rate);
  const TimeControl& time = setup.time;
  const double prescribed_dt =
      PrescribedValues(setup).oscillation_dt(setup.initial.time.value_or(0));
  const bool forced = setup.diffusion == Diffusion::implicit_steps;
  // The speed of a flow from initial.from is unknown here, and seldom so low that viscosity rules.
  if (!setup.initial.from.empty() && outlook.advective == 0 && !forced && !time.dt) return best;
  DiffusionPlan plan = best;
  plan.first_dt = time.cfl / outlook.all_diffusive();
  plan.max_dt = longest_accurate_step(setup, plan.first_dt);

  // The cost of a unit of time, with `left` the rate of what stays explicit. A fixed step takes as
  // many axes as make it stable.
  const auto effort = [&](int axes, double cost, double left) {
    if (time.dt) return (outlook.advective + left) * *time.dt <= 1 ? axes : 10 * (1 + left);
    return cost /
           std::min(outlook.dt(setup, left),
                    axes > 0 ? std::min(plan.max_dt, plan.follow(prescribed_dt)) : prescribed_dt);
  };
  double least = forced ? never : effort(0, 1, outlook.all_diffusive());
  if (!forced && !time.dt && &soonest_explicit_scheme(setup) == &four_stages) {
    const Outlook four(setup, four_stages, best.drag_rate);
    least = std::min(least, 4.0 / 3 / four.dt(setup, four.all_diffusive()));
  }
  // A flow that turns turbulent is faster than expected, so a small gain is likely none.
  if (!time.dt) least /= 1.25;
  const auto consider = [&](const DiffusionPlan& candidate, double its_effort) {
    if (its_effort >= least) return;
    least = its_effort;
    best = candidate;
  };

  // Axes become implicit from the stiffest on.
  std::array<double, 3> rate = outlook.diffusive;
  for (int axes = 1; axes <= setup.mesh.dimensions; ++axes) {
    const auto axis = static_cast<int>(
        std::max_element(rate.begin(), rate.begin() + setup.mesh.dimensions) - rate.begin());
    plan.is_implicit[axis] = true;
    rate[axis] = 0;
    const double left = rate[0] + rate[1] + rate[2];
    consider(plan, effort(axes, cost_of(axes, 1), left));
    // Layers leave a part of the first axis's rate. They need the margin of an adaptive step.
    const bool allows_layers = axes == 1 && axis == Axes(setup).user[slab_axis] &&
                               !setup.is_periodic(axis) && setup.bodies.empty() && !time.dt &&
                               plan.drag_rate == 0;
    const std::vector<double> curvature = curvatures(setup, axis);
    for (int n = 1; allows_layers && n <= 48; ++n) {
      const double part = std::exp2(-n / 4.0);
      DiffusionPlan layered = plan;
      layered.explicit_curvature = part * std::ranges::max(curvature);
      const std::optional<ImplicitLayers> layers =
          layers_above(curvature, layered.explicit_curvature);
      if (!layers) break;
      layered.layers = *layers;
      const double share =
          1 - static_cast<double>(layers->from - layers->below) / setup.mesh.cells(axis);
      consider(layered, effort(1, cost_of(1, share), left + part * outlook.diffusive[axis]));
    }
  }
  return best;
}

}  // namespace squall

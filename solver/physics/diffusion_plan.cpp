#include "solver/physics/diffusion_plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <optional>

#include "kernels/scalar/stage.hpp"
#include "solver/case/metrics.hpp"
#include "solver/case/sampling.hpp"
#include "solver/case/value_range.hpp"
#include "solver/forcing/factorisation.hpp"
#include "solver/physics/scalar_fronts.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {
namespace {

constexpr double most_explicit_steps = 64;  // in an implicit one

// A step's cost with diffusion implicit along so many axes, in that share of the cells, relative to
// three explicit stages.
double cost_of(int implicit_axes, double share) {
  return 1.2 + share * (0.3 + 0.6 * implicit_axes);
}

// A fixed step must also suit an automatic scalar once that turns bounded.
bool counts_as_bounded(const Case& setup, const Scalar& scalar) {
  if (scalar.advection != ScalarAdvection::automatic)
    return scalar.advection == ScalarAdvection::bounded;
  return setup.time.dt || may_meet_sudden_front(setup, scalar);
}

double strongest_diffusivity(const Case& setup) {
  double strongest = setup.viscosity;
  for (const Scalar& scalar : setup.scalars) strongest = std::max(strongest, scalar.diffusivity);
  return strongest;
}

double mean_size(const std::vector<double>& values) {
  const auto add_size = [](double sum, double value) { return sum + std::abs(value); };
  return std::accumulate(values.begin(), values.end(), 0.0, add_size) /
         static_cast<double>(values.size());
}

// An estimate of the speed that the forcing along one axis will produce: the lowest of those at
// which inertia, viscosity, or the forcing's own drag or rotation would balance it.
double forced_speed(const Case& setup, int axis) {
  const Expression& forcing = setup.forcing.acceleration[axis];
  const std::vector<double> at_rest = sampled_values(setup, forcing);
  const auto [lowest, highest] = std::ranges::minmax(at_rest);
  // Between two boundaries that fix the flux, the pressure balances a uniform force like gravity.
  const auto& [lower, upper] = setup.boundary[axis];
  const bool is_free = setup.is_periodic(axis) || lower.kind == BoundaryKind::outflow ||
                       upper.kind == BoundaryKind::outflow;
  const double force = is_free ? std::max(highest, -lowest) : highest - lowest;
  if (!(force > 0)) return 0;

  const double length = outer_length(setup);
  const double mean = std::min(mean_size(at_rest), force);
  double speed =
      std::min(5 * std::sqrt(force * length), mean / 8 * length * length / setup.viscosity);
  for (int d = 0; d < setup.mesh.dimensions && forcing.uses(velocity_variable, 3); ++d) {
    Point velocity{};
    velocity[d] = speed;
    std::vector<double> change = sampled_values(setup, forcing, velocity);
    std::ranges::transform(change, at_rest, change.begin(), std::minus{});
    // The square root is exact for a quadratic drag, and overrates the speed for a linear one.
    speed *= std::fmin(1, std::sqrt(mean / mean_size(change)));
  }
  return speed;
}

// The advective CFL rate to expect once forcing and buoyancy have set the fluid going. By
// continuity, u_d / h_d is about as large across a force as along it, whatever the cells' shape.
double expected_advective_rate(const Case& setup, double per_crossing) {
  const double length = outer_length(setup);
  double forced = 0;
  double inv_width = 0;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    const double cells_per_length = setup.mesh.cells(axis) / setup.mesh.length(axis);
    forced += forced_speed(setup, axis) * cells_per_length;
    inv_width += cells_per_length;
  }
  double buoyancy = 0;
  for (const Scalar& scalar : setup.scalars) {
    buoyancy += scalar.buoyancy_size() * sampled_range(setup, scalar).width();
  }
  const double buoyant_speed = std::fmin(0.3 * std::sqrt(buoyancy * length),
                                         buoyancy / 100 * length * length / setup.viscosity);
  return per_crossing * (forced + buoyant_speed * inv_width);
}

// Crank-Nicolson damps the shortest waves ever more slowly as the step grows, hence a cap in
// explicit steps. The step must also be short beside the decay time of the largest eddies.
double longest_accurate_step(const Case& setup, double explicit_dt) {
  const double length = outer_length(setup);
  const double decay_time =
      length * length / (std::numbers::pi * std::numbers::pi * strongest_diffusivity(setup));
  return std::min(most_explicit_steps * explicit_dt, std::max(decay_time / 100, explicit_dt));
}

// The curvature_bound() of each cell along one of the user's axes.
std::vector<double> curvatures(const Case& setup, int axis) {
  const AxisMetrics line(setup, axis);
  return tabulate(0, line.cells(),
                  [&](int i) { return (1 / line.gap(i) + 1 / line.gap(i + 1)) / line.width(i); });
}

// The highest CFL rate of explicit diffusion along each of the user's axes.
std::array<double, 3> diffusive_rates(const Case& setup,
                                      const CflCoefficients<double>& coefficients) {
  std::array<double, 3> rates{};
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    rates[axis] = coefficients.per_curvature[0] * std::ranges::max(curvatures(setup, axis));
  }
  return rates;
}

// The CFL rates to expect with a time scheme, and the limit on the step from all else.
struct Outlook {
  double advective;
  std::array<double, 3> diffusive;
  double inviscid_dt;
  // The part of the lesser of the two rates that adds to the greater. It is small if the thinnest
  // cells lie at walls, where the fluid is slow.
  double overlap = 1;

  Outlook(const Case& setup, const TimeScheme& scheme, double drag_rate = 0) {
    const CflCoefficients<double> coefficients = explicit_cfl_coefficients(setup, scheme);
    const SampledLimits at_start = sampled_limits(setup, scheme, drag_rate);
    advective = std::max(at_start.advective_rate,
                         expected_advective_rate(setup, coefficients.per_crossing));
    diffusive = diffusive_rates(setup, coefficients);
    inviscid_dt = std::min(at_start.inviscid_dt, setup.time.max_dt.value_or(never));
    const auto stiffest = static_cast<int>(std::ranges::max_element(diffusive) - diffusive.begin());
    const std::vector<double> curvature = curvatures(setup, stiffest);
    const bool is_lower = curvature.front() > curvature.back();
    const double at_wall = is_lower ? curvature.front() : curvature.back();
    if (setup.boundary[stiffest][is_lower ? 0 : 1].kind == BoundaryKind::wall &&
        at_wall > 4 * std::ranges::min(curvature) && at_wall > std::ranges::max(curvature) / 2) {
      overlap = 0.3;
    }
  }

  [[nodiscard]] double all_diffusive() const { return diffusive[0] + diffusive[1] + diffusive[2]; }
  [[nodiscard]] double dt(const Case& setup, double diffusive_rate) const {
    const auto [lesser, greater] = std::minmax(advective, diffusive_rate);
    return std::min(setup.time.cfl / (greater + overlap * lesser), inviscid_dt);
  }
};

// A bound on the rate of the forcing's steady linear drag.
double highest_drag_rate(const Case& setup) {
  double highest = 0;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    double rate = 0;
    for (const ProductTerm& term :
         expand_into_terms(setup.forcing.acceleration[axis], on_place, SumOfProducts::capacity)) {
      if (!is_steady_drag(term, axis)) continue;
      const double bound = value_range(term.coefficient(), extent_of(setup.mesh)).min;
      rate -= std::isfinite(bound) ? bound
                                   : std::ranges::min(sampled_values(setup, term.coefficient()));
    }
    highest = std::fmax(highest, rate);
  }
  return highest;
}

// A drag is implicit where it would more than halve the step. A fixed step cannot wait for the
// pressure to follow such a drag, so it takes none.
double implicit_drag_rate(const Case& setup) {
  const double drag = setup.time.dt ? 0 : highest_drag_rate(setup);
  if (!(drag > 0 && drag < never)) return 0;
  const Outlook outlook(setup, wray, drag);
  const double diffusive = outlook.all_diffusive() /
                           (setup.diffusion == Diffusion::explicit_steps ? 1 : most_explicit_steps);
  const double dt = std::min(outlook.dt(setup, diffusive), setup.output.interval.value_or(never));
  return drag * dt > 3 * setup.time.cfl ? drag : 0;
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

double outer_length(const Case& setup) {
  std::array<double, 2> least{never, never};
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    double& length = least[setup.is_periodic(axis) ? 1 : 0];
    if (setup.mesh.cells(axis) > 1) length = std::min(length, setup.mesh.length(axis));
  }
  return least[0] < never ? least[0] : least[1];
}

CflCoefficients<double> explicit_cfl_coefficients(const Case& setup, const TimeScheme& scheme) {
  const bool is_fourth = setup.order == 4;
  const double per_diffusivity = (is_fourth ? fourth_order_curvature : 1) * 2;
  double per_crossing = (is_fourth ? fourth_order_wavenumber : 1) / scheme.imaginary_limit;
  if (setup.advection == Advection::upwind)
    per_crossing = std::max(per_crossing, 1 / upwind_courant_limit);
  double per_curvature = setup.viscosity * per_diffusivity / scheme.real_limit;
  // The stress's transposed part, which would vanish for a uniform eddy viscosity, adds half again.
  double per_eddy_curvature = 1.5 * 2 / scheme.real_limit;
  for (const Scalar& scalar : setup.scalars) {
    const bool is_bounded = counts_as_bounded(setup, scalar);
    const double per_own =
        is_bounded ? bounded_rate_per_curvature : per_diffusivity / scheme.real_limit;
    if (is_bounded) per_crossing = bounded_rate_per_crossing;
    per_eddy_curvature = std::max(per_eddy_curvature, per_own / setup.turbulence.prandtl);
    per_curvature = std::max(per_curvature, scalar.diffusivity * per_own);
  }
  return {per_crossing, {per_curvature, per_curvature, per_curvature}, per_eddy_curvature};
}

// Four stages reach 1.63 times as far on the imaginary axis, but hardly further on the real one. So
// they do not pay where diffusion or upwinding limits the step, and they keep no bounds.
const TimeScheme& soonest_explicit_scheme(const Case& setup) {
  const TimeControl& time = setup.time;
  if (setup.scheme == Scheme::four_stages) return four_stages;
  if (setup.scheme == Scheme::shu_osher || time.dt ||
      std::ranges::any_of(setup.scalars,
                          [&](const Scalar& scalar) { return counts_as_bounded(setup, scalar); })) {
    return shu_osher;
  }
  const double other_dt =
      std::min(setup.output.interval.value_or(never),
               PrescribedValues(setup).oscillation_dt(setup.initial.time.value_or(0)));
  const auto time_per_stage = [&](const TimeScheme& scheme) {
    const Outlook outlook(setup, scheme);
    return std::min(outlook.dt(setup, outlook.all_diffusive()), other_dt) / scheme.stage_count();
  };
  return time_per_stage(four_stages) > time_per_stage(shu_osher) ? four_stages : shu_osher;
}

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

#include "solver/physics/diffusion_plan.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "kernels/scalar/stage.hpp"
#include "solver/case/metrics.hpp"
#include "solver/case/sampling.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {
namespace {

// A step's cost with diffusion implicit along so many axes, relative to an explicit one.
double cost_of(int implicit_axes) { return implicit_axes == 0 ? 1 : 2.6 + 0.9 * implicit_axes; }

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
    inv_width += cells_per_length / setup.mesh.dimensions;
  }
  double buoyancy = 0;
  for (const Scalar& scalar : setup.scalars) {
    buoyancy += scalar.buoyancy_size() * sampled_range(setup, scalar).width();
  }
  const double buoyant_speed = std::fmin(0.3 * std::sqrt(buoyancy * length),
                                         buoyancy / 100 * length * length / setup.viscosity);
  return per_crossing * (forced + buoyant_speed * inv_width);
}

// Crank-Nicolson damps the shortest waves ever more slowly as the step grows, hence the cap of 64
// explicit steps. The step must also be short beside the decay time of the largest eddies.
double longest_accurate_step(const Case& setup, double explicit_dt) {
  const double length = outer_length(setup);
  const double decay_time =
      length * length / (std::numbers::pi * std::numbers::pi * strongest_diffusivity(setup));
  return std::min(64 * explicit_dt, std::max(decay_time / 100, explicit_dt));
}

// The highest CFL rate of explicit diffusion along each of the user's axes.
std::array<double, 3> diffusive_rates(const Case& setup,
                                      const CflCoefficients<double>& coefficients) {
  std::array<double, 3> rates{};
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    const AxisMetrics line(setup, axis);
    rates[axis] =
        coefficients.per_curvature[0] * std::ranges::max(tabulate(0, line.cells(), [&](int i) {
          return (1 / line.gap(i) + 1 / line.gap(i + 1)) / line.width(i);
        }));
  }
  return rates;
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
    // A fixed step must also suit an automatic scalar once that turns bounded.
    const bool is_bounded = scalar.advection == ScalarAdvection::bounded ||
                            (scalar.advection == ScalarAdvection::automatic && setup.time.dt);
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
      std::ranges::count(setup.scalars, ScalarAdvection::bounded, &Scalar::advection) > 0) {
    return shu_osher;
  }
  const double other_dt =
      std::min({time.max_dt.value_or(never), setup.output.interval.value_or(never),
                PrescribedValues(setup).oscillation_dt(setup.initial.time.value_or(0))});
  const auto time_per_stage = [&](const TimeScheme& scheme) {
    const CflCoefficients<double> coefficients = explicit_cfl_coefficients(setup, scheme);
    const SampledLimits at_start = sampled_limits(setup, scheme);
    const auto [x, y, z] = diffusive_rates(setup, coefficients);
    const double advective = std::max(at_start.advective_rate,
                                      expected_advective_rate(setup, coefficients.per_crossing));
    return std::min({time.cfl / (advective + x + y + z), at_start.inviscid_dt, other_dt}) /
           scheme.stage_count();
  };
  return time_per_stage(four_stages) > time_per_stage(shu_osher) ? four_stages : shu_osher;
}

DiffusionPlan plan_diffusion(const Case& setup) {
  if (setup.diffusion == Diffusion::explicit_steps || strongest_diffusivity(setup) == 0) return {};
  const CflCoefficients<double> cfl_coefficients = explicit_cfl_coefficients(setup, wray);
  std::array<double, 3> rate = diffusive_rates(setup, cfl_coefficients);
  const TimeControl& time = setup.time;
  const SampledLimits at_start = sampled_limits(setup, wray);
  const double advective = std::max(at_start.advective_rate,
                                    expected_advective_rate(setup, cfl_coefficients.per_crossing));
  const double start = setup.initial.time.value_or(0);
  const PrescribedValues schedule(setup);
  const double prescribed_dt = schedule.oscillation_dt(start);
  const bool forced = setup.diffusion == Diffusion::implicit_steps;
  // The speed of a flow from initial.from is unknown here, and seldom so low that viscosity rules.
  if (!setup.initial.from.empty() && advective == 0 && !forced && !time.dt) return {};
  double left = std::accumulate(rate.begin(), rate.end(), 0.0);
  DiffusionPlan plan{.first_dt = time.cfl / left,
                     .max_dt = longest_accurate_step(setup, time.cfl / left)};

  // Axes become implicit from the stiffest on. A fixed step takes as many as make it stable.
  const auto effort = [&](int axes) {
    if (time.dt) return (advective + left) * *time.dt <= 1 ? axes : 10 * (1 + left);
    const double dt =
        std::min({time.cfl / (advective + left), time.max_dt.value_or(never), at_start.inviscid_dt,
                  axes > 0 ? std::min(plan.max_dt, plan.follow(prescribed_dt)) : prescribed_dt});
    return (forced ? 1 + 0.1 * axes : cost_of(axes)) / dt;
  };
  DiffusionPlan best;
  double least = forced ? never : effort(0);
  for (int axes = 1; axes <= setup.mesh.dimensions; ++axes) {
    auto* stiffest = std::max_element(rate.begin(), rate.begin() + setup.mesh.dimensions);
    plan.is_implicit[stiffest - rate.begin()] = true;
    *stiffest = 0;
    left = std::accumulate(rate.begin(), rate.end(), 0.0);
    if (effort(axes) >= least) continue;
    least = effort(axes);
    best = plan;
  }
  return best;
}

}  // namespace squall

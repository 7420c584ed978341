// Whether the mesh holds the flow. Central advection leaves the energy that reaches the grid scale
// there, so where nothing else takes it away it builds up as noise.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/diagnostics/integrals.hpp"
#include "solver/case/case.hpp"

namespace squall {

// The first step after this one at which the question is asked.
constexpr std::int64_t next_resolution_check(std::int64_t step) {
  return step < 50 ? 50 : (step / 100 + 1) * 100;
}

// `upwinding` is what that would dissipate in the present flow.
inline bool is_under_resolved(const Case& setup, const FlowSums& flow,
                              const WideDissipation& upwinding, std::int64_t step) {
  // A subgrid model does not act in the smooth stream ahead of a body, where the noise then stays.
  const double physical = setup.viscosity * upwinding.squared_gradient +
                          (setup.bodies.empty() ? flow.eddy_dissipation : 0);
  // The gradients along the flow belong to waves of under six cells,
  const bool is_rough = upwinding.numerical > upwinding.of_differences;
  // which somewhere reach a hundredth of the speed,
  const bool is_significant = upwinding.largest_noise > 1e-4 * std::pow(upwinding.largest_speed, 3);
  // and outlive many cells' travel. Turbulence that a mesh holds has a ratio of up to about 5. At
  // first it may be higher, so that viscosity has the time to smooth a noisy start.
  const double allowed = 10 * (1 + 500 / static_cast<double>(step));
  const bool is_undamped = upwinding.numerical > allowed * physical;
  return is_rough && is_significant && is_undamped;
}

}  // namespace squall

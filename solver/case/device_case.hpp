// The case's initial values, momentum equation, boundary conditions and step rule as kernels take
// them: on the device, by internal axis.
#pragma once

#include <array>

#include "kernels/boundary/conditions.hpp"
#include "kernels/core/storage.hpp"
#include "kernels/momentum/terms.hpp"
#include "kernels/time/control.hpp"
#include "solver/case/axes.hpp"
#include "solver/physics/diffusion_plan.hpp"

namespace squall {

// Whether the waves that a scalar's source and buoyancy make together may change their frequency.
bool has_changing_coupling(const Scalar& scalar);

// Whether the rates of the boundaries, the forcing and the sources are predicted anew for each
// step.
bool predicts_each_step(const Case& setup);

Formula upload_formula(const Expression& expression, const Axes& axes, Storage& storage);

BulkFlow make_bulk_flow(const Case& setup, const Axes& axes, const TimeScheme& scheme,
                        double fluid_volume, Storage& storage);

// For a field whose explicit diffusivity along each axis is given.
template <class Real>
WideScheme<Real> wide_scheme(int order, Advection advection, std::array<Real, 3> diffusivity) {
  constexpr Real twelfth = Real{1} / 12;
  const Real correction = order == 4 ? twelfth : 0;
  for (Real& along_axis : diffusivity) along_axis *= correction;
  return {correction, diffusivity, advection == Advection::upwind ? twelfth : 0};
}

template <class Real>
struct DeviceCase {
  std::array<Formula, 3> initial;
  Real viscosity;
  MomentumEquation<Real> equation;
  VelocityConditions boundary;  // on the faces that this slab has
  StepRule rule;
  // Of the whole domain:
  bool has_open_faces = false;
  bool has_outflow = false;
  bool boundary_varies = false;  // in space or time
  bool boundary_unsteady = false;
  bool forcing_unsteady = false;

  DeviceCase(const Case& setup, const Axes& axes, const Grid<Real>& grid, const DiffusionPlan& plan,
             const TimeScheme& scheme, const Mask& solid, Storage& storage);
};

}  // namespace squall

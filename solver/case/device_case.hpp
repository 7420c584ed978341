// What sets the fluid in motion, put on the device in internal axes.
#pragma once

#include <array>

#include "kernels/boundary/conditions.hpp"
#include "kernels/core/storage.hpp"
#include "kernels/momentum/terms.hpp"
#include "kernels/time/control.hpp"
#include "solver/case/axes.hpp"
#include "solver/physics/diffusion_plan.hpp"

namespace squall {

// Whether the waves that its source and its buoyancy make together may change their frequency.
bool has_changing_coupling(const Scalar& scalar);

Formula upload_formula(const Expression& expression, const Axes& axes, Storage& storage);

BulkFlow make_bulk_flow(const Case& setup, const Axes& axes, double fluid_volume, Storage& storage);

template <class Real>
struct DeviceCase {
  std::array<Formula, 3> initial;
  Real viscosity;
  MomentumEquation<Real> equation;
  Walls walls;  // those of this slab, inflows included
  StepRule rule;
  // Of the whole domain:
  bool has_open_faces = false;
  bool has_outflow = false;
  bool walls_vary = false;  // in space or time
  bool walls_unsteady = false;
  bool forcing_unsteady = false;

  DeviceCase(const Case& setup, const Axes& axes, const Grid<Real>& grid, const DiffusionPlan& plan,
             Storage& storage);
};

}  // namespace squall

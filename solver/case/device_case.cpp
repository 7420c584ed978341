#include "solver/case/device_case.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "solver/case/data_table.hpp"
#include "solver/case/metrics.hpp"
#include "solver/case/reactants.hpp"
#include "solver/forcing/terms.hpp"

namespace squall {
namespace {

// There is no default, so the compiler asks for a new kind's conditions.
BoundaryCondition::Kind velocity_condition(BoundaryKind kind, bool is_normal) {
  using enum BoundaryCondition::Kind;
  switch (kind) {
    case BoundaryKind::wall:
    case BoundaryKind::inflow:
      return dirichlet;
    case BoundaryKind::slip:
      return is_normal ? dirichlet : neumann;
    case BoundaryKind::outflow:
    case BoundaryKind::pressure:
      return convective;
    case BoundaryKind::periodic:
      break;
  }
  return neumann;
}

}  // namespace

bool has_changing_coupling(const Scalar& scalar) {
  return scalar.buoyancy_size() > 0 && !has_steady_velocity_derivatives(scalar.source);
}

bool predicts_each_step(const Case& setup) {
  const auto is_unsteady = [](const Boundary& face) { return uses(face.velocity, time_variable); };
  return std::ranges::any_of(setup.boundary | std::views::join, is_unsteady) ||
         uses(setup.forcing.acceleration, time_variable) ||
         uses(setup.forcing.acceleration, velocity_variable, 3) ||
         std::ranges::any_of(setup.forcing.acceleration, &Expression::uses_scalars) ||
         std::ranges::any_of(setup.scalars, has_changing_coupling) ||
         !reactant_groups(setup).empty();
}

Formula upload_formula(const Expression& expression, Storage& storage) {
  if (expression.is_constant()) return {.constant = expression()};
  std::vector<Instruction> code = expression.code();
  for (Instruction& next : code) {
    if (next.table == nullptr) continue;
    const DataTable& table = DataTable::of(next);
    next.table = storage.copy_of<PiecewiseLinear>(table.shared_from_this(), [&] {
      const double* curvatures = table.spline().empty() ? nullptr : storage.upload(table.spline());
      return storage.upload<PiecewiseLinear>(
          {{storage.upload(table.rows()), table.count, curvatures}});
    });
  }
  return {.code = storage.upload(code), .size = static_cast<int>(code.size())};
}

Formula upload_formula(const Expression& expression, const Axes& axes, Storage& storage) {
  return upload_formula(axes.to_internal(expression), storage);
}

std::array<Formula, 3> upload_formulas(const std::array<Expression, 3>& vector, const Axes& axes,
                                       Storage& storage) {
  std::array<Formula, 3> formulas;
  for (int d = 0; d < 3; ++d) formulas[d] = upload_formula(vector[axes.user[d]], axes, storage);
  return formulas;
}

BulkFlow make_bulk_flow(const Case& setup, const Axes& axes, double fluid_volume,
                        Storage& storage) {
  BulkFlow bulk;
  bulk.volume = setup.mesh.volume();
  for (int d = 0; d < 3; ++d) {
    const auto& target = setup.forcing.bulk_velocity[axes.user[d]];
    if (!target) continue;
    const AxisMetrics line(setup, axes.user[d]);
    const auto gaps = tabulate(0, line.cells(), [&](int i) { return line.gap(i); });
    bulk.held[d] = true;
    bulk.share[d] = setup.forcing.is_flow_rate[axes.user[d]] ? 1 : fluid_volume / bulk.volume;
    bulk.target[d] = upload_formula(*target, axes, storage);
    bulk.inv_least_gap[d] = 1 / std::ranges::min(gaps);
  }
  return bulk;
}

template <class Real>
DeviceCase<Real>::DeviceCase(const Case& setup, const Axes& axes, const Grid<Real>& grid,
                             const DiffusionPlan& plan, const TimeScheme& scheme, Storage& storage)
    : initial(upload_formulas(setup.initial.velocity, axes, storage)),
      viscosity(static_cast<Real>(setup.viscosity)),
      forcing_unsteady(uses(setup.forcing.acceleration, time_variable)),
      forcing_reads_velocity(uses(setup.forcing.acceleration, velocity_variable, 3)) {
  equation.viscosity = plan.stage_part<Real>(setup.viscosity, axes.user);
  for (int face = 0; face < 6; ++face) {
    const int d = face / 2;
    const int side = face % 2;
    const Boundary& given = setup.boundary[axes.user[d]][side];
    has_open_faces = has_open_faces || is_open(given.kind);
    has_outflow = has_outflow || given.kind == BoundaryKind::outflow;
    has_outlet = has_outlet || is_outlet(given.kind);
    const bool has_table = given.turbulence.has_value();  // which spares the ghosts the interpreter
    boundary_varies = boundary_varies || (!has_table && uses(given.velocity, position_variable, 4));
    boundary_unsteady = boundary_unsteady || uses(given.velocity, time_variable);
    if (grid.axis[d].edge[side] != Edge::physical) continue;
    for (int c = 0; c < 3; ++c) {
      boundary[c][d][side] = {velocity_condition(given.kind, c == d),
                              upload_formula(given.velocity[axes.user[c]], axes, storage)};
    }
  }
  const TimeControl& time = setup.time;
  rule = {.cfl = time.cfl,
          .max_dt = time.max_dt.value_or(never),
          .implicit_dt = plan.any() ? plan.max_dt : never,
          .fixed_dt = time.dt.value_or(0),
          .idle_dt = time.end.value_or(0) > 0 ? time.end.value_or(0) : 1,
          .predicts_each_step = predicts_each_step(setup),
          .buoyant_scalars = count_accelerating_scalars(setup),
          .bulk = {}};
  use_schemes(setup, axes, plan, scheme);
}

template <class Real>
void DeviceCase<Real>::use_schemes(const Case& setup, const Axes& axes, const DiffusionPlan& plan,
                                   const TimeScheme& scheme) {
  const CflCoefficients<double> all_explicit = explicit_cfl_coefficients(setup, scheme);
  equation.wide = wide_scheme(setup.order, setup.advection,
                              plan.explicit_part<Real>(setup.viscosity, axes.user));
  equation.cfl_coefficients = {static_cast<Real>(all_explicit.per_crossing),
                               plan.stage_part<Real>(all_explicit.per_curvature[0], axes.user),
                               static_cast<Real>(all_explicit.per_eddy_curvature),
                               static_cast<Real>(plan.explicit_curvature),
                               static_cast<Real>(all_explicit.relief)};
  rule.per_crossing = all_explicit.per_crossing;
  rule.per_frequency = TimeControl{}.cfl / scheme.accurate_phase;
  rule.per_stiffness = 1 / std::min(scheme.imaginary_limit, scheme.real_limit);
}

template struct DeviceCase<float>;
template struct DeviceCase<double>;

}  // namespace squall

#include "solver/diagnostics/monitor_columns.hpp"

#include <utility>

namespace squall {
namespace {

using enum MonitorColumn::Kind;
using Columns = std::vector<MonitorColumn>;

void add_bulk_flow(const Case& setup, Columns& columns) {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    const std::string name = axis_names[axis];
    if (setup.is_periodic(axis)) columns.push_back({"bulk_velocity_" + name, bulk_velocity, axis});
    if (setup.forcing.bulk_velocity[axis]) {
      columns.push_back({"forcing.acceleration_" + name, bulk_acceleration, axis});
    }
  }
}

void add_walls(const Case& setup, Columns& columns) {
  for (int face = 0; face < 2 * setup.mesh.dimensions; ++face) {
    const int axis = face / 2;
    const int side = face % 2;
    if (setup.boundary[axis][side].kind != BoundaryKind::wall) continue;
    for (int along = 0; along < setup.mesh.dimensions; ++along) {
      if (along == axis) continue;
      columns.push_back(
          {face_name(axis, side) + ".shear_" + axis_names[along], wall_shear, along, axis, side});
    }
  }
}

void add_scalar(const Case& setup, int scalar, Columns& columns) {
  const auto add = [&](const std::string& name, MonitorColumn::Kind kind, int face = 0) {
    columns.push_back(
        {setup.scalars[scalar].name + "." + name, kind, 0, face / 2, face % 2, scalar});
  };
  add("mean", scalar_mean);
  add("min", scalar_min);
  add("max", scalar_max);
  for (int face = 0; face < 2 * setup.mesh.dimensions; ++face) {
    const BoundaryKind kind = setup.boundary[face / 2][face % 2].kind;
    const std::string name = face_name(face / 2, face % 2);
    if (kind != BoundaryKind::periodic) add("flux_" + name, diffusive_flux, face);
    if (is_open(kind)) add("advective_flux_" + name, advective_flux, face);
  }
}

void add_body(const Case& setup, int owner, Columns& columns) {
  const Body& body = setup.bodies[owner];
  const int dimensions = setup.mesh.dimensions;
  const auto add = [&](const std::string& name, MonitorColumn::Kind kind, int first, int end) {
    for (int c = first; c < end; ++c) {
      columns.push_back({body.name + "." + name + axis_names[c], kind, c, 0, 0, 0, owner});
    }
  };
  const int first_moment = dimensions == 2 ? 2 : 0;
  add("force_", force, 0, dimensions);
  add("moment_", moment, first_moment, 3);
  if (body.reference) {
    add("coefficient_", force_coefficient, 0, dimensions);
    if (body.reference->length) add("moment_coefficient_", moment_coefficient, first_moment, 3);
  }
  for (int n = 0; std::cmp_less(n, setup.scalars.size()); ++n) {
    columns.push_back({body.name + ".flux_" + setup.scalars[n].name, body_flux, 0, 0, 0, n, owner});
  }
}

void add_probe(const Case& setup, int owner, Columns& columns) {
  const std::string prefix = setup.probes[owner].name + ".";
  for (int c = 0; c < setup.mesh.dimensions; ++c) {
    columns.push_back({prefix + "uvw"[c], probe_velocity, c, 0, 0, 0, owner});
  }
  columns.push_back({prefix + "p", probe_pressure, 0, 0, 0, 0, owner});
  for (int n = 0; std::cmp_less(n, setup.scalars.size()); ++n) {
    columns.push_back({prefix + setup.scalars[n].name, probe_scalar, 0, 0, 0, n, owner});
  }
}

}  // namespace

std::vector<MonitorColumn> monitor_columns(const Case& setup) {
  Columns columns{{"step", step},
                  {"time", MonitorColumn::Kind::time},
                  {"dt", dt},
                  {"cfl", cfl},
                  {"kinetic_energy", kinetic_energy},
                  {"dissipation", dissipation},
                  {"max_divergence", max_divergence}};
  if (setup.has_eddy_viscosity()) columns.push_back({"subgrid_dissipation", subgrid_dissipation});
  add_bulk_flow(setup, columns);
  add_walls(setup, columns);
  for (int n = 0; std::cmp_less(n, setup.scalars.size()); ++n) add_scalar(setup, n, columns);
  for (int n = 0; std::cmp_less(n, setup.bodies.size()); ++n) add_body(setup, n, columns);
  for (int n = 0; std::cmp_less(n, setup.probes.size()); ++n) add_probe(setup, n, columns);
  for (int n = 0; std::cmp_less(n, setup.monitor.size()); ++n) {
    columns.push_back({setup.monitor[n].name, derived, n});
  }
  return columns;
}

}  // namespace squall

// What the bodies ask of a run, and their columns in the monitor.
#include <cmath>

#include "solver/diagnostics/readings.hpp"
#include "solver/geometry/scene.hpp"
#include "solver/immersed/body_costs.hpp"
#include "solver/immersed/cut_projection.hpp"
#include "solver/physics/flow.hpp"
#include "solver/pressure/pressure_solver.hpp"
#include "solver/time/outlook.hpp"

namespace squall {
namespace {

// What the bodies add to a plain step, if each projection takes one solve. Any further solve sends
// what the first does, and gathers twice.
Traffic body_traffic(const Subdomain& local) {
  const Case& setup = local.setup;
  const int stages = local.stages();
  const int projections = projects_once(setup) && !needs_of(local).carries_pressure ? 1 : stages;
  Traffic traffic{.gathers = projections};
  const auto send = [&](int times, const Halo& halo) {
    const auto plane = static_cast<double>(local.bytes(local.layout.strides.plane));
    traffic.bytes += times * (halo.below + halo.above) * plane;
    traffic.messages += halo.below > 0 ? 2 * times : times;
  };
  send(projections, {0, local.layout.radius});              // for the divergence
  send(projections, {1, 1});                                // for the residual
  send(2 * projections - 1, potential_halo(local.layout));  // the result, and the carried pressure
  if (setup.has_modelled_body()) send(setup.mesh.dimensions, {most_ghosts, most_ghosts});
  const Traffic solves = pressure_costs(local).traffic;
  traffic.bytes -= solves.bytes / stages * (stages - projections);
  traffic.messages -= solves.messages / stages * (stages - projections);
  if (bulk_flow_feature.is_used(local)) traffic.gathers += 3 * projections - stages;
  return traffic;
}

Costs body_costs(const Subdomain& local) {
  const Case& setup = local.setup;
  const BodyBytes bytes = body_bytes(local);
  const std::size_t points = setup.mesh.dimensions + setup.scalars.size();
  const std::size_t per_facet =
      bytes.per_facet + sizeof(WallFacet) + (1 + points) * sizeof(std::int64_t);
  const auto [sites, dry_cells, facets, links] = estimated_list_sizes(local);
  const double lists = sites * static_cast<double>(bytes.per_site + bytes.per_result) +
                       dry_cells * sizeof(DryCell) + facets * static_cast<double>(per_facet) +
                       links * sizeof(FacetLink);
  return {sizeof(Iteration) + bytes.per_cell * local.layout.size + static_cast<std::size_t>(lists),
          body_traffic(local)};
}

Needs body_needs(const Subdomain& local) {
  return {.fields = {{.name = carried_pressure_name,
                      .halo = potential_halo(local.layout),
                      .is_sent_each_stage = false},
                     {.name = iteration_fields_name,
                      .copies = 2,
                      .stored = FieldDeclaration::Stored::nowhere}}};
}

// About the user's axis. A Load's moment is about the pivot, and
// M(center) = M(pivot) + (pivot - center) x F.
double moment_of(const Load& load, const Point& lever, const Axes& axes, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  // The internal axes may be left-handed.
  const double handedness = (axes.user[0] + 1) % 3 == axes.user[1] ? 1 : -1;
  return handedness * load.moment[axes.internal[axis]] + lever[a] * load.force[axes.internal[b]] -
         lever[b] * load.force[axes.internal[a]];
}

void add_body_columns(const Case& setup, int owner, MonitorColumns& columns) {
  const Body& body = setup.bodies[owner];
  const auto force_scale = [](const FlowScales& size) {
    return (size.pressure + size.shear) * size.area;
  };
  const auto add_forces = [&](const std::string& name, double unit) {
    for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
      columns.push_back({body.name + name + axis_names[axis],
                         [=](const Readings& now) {
                           return now.loads[owner].force[now.axes.internal[axis]] / unit;
                         },
                         [=](const FlowScales& size) { return force_scale(size) / unit; }});
    }
  };
  Point lever = pivot_of(setup, body);
  for (int axis = 0; axis < 3; ++axis) lever[axis] -= body.center[axis];
  const auto add_moments = [&](const std::string& name, double unit) {
    for (int axis = setup.mesh.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
      columns.push_back(
          {body.name + name + axis_names[axis],
           [=](const Readings& now) {
             return moment_of(now.loads[owner], lever, now.axes, axis) / unit;
           },
           [=](const FlowScales& size) { return force_scale(size) * size.length / unit; }});
    }
  };
  add_forces(".force_", 1);
  add_moments(".moment_", 1);
  if (body.reference) {
    const auto [velocity, area, length] = *body.reference;
    const double unit = setup.density * velocity * velocity * area / 2;
    add_forces(".coefficient_", unit);
    if (length) add_moments(".moment_coefficient_", unit * *length);
  }
  for (int n = 0; n < std::ssize(setup.scalars); ++n) {
    columns.push_back({body.name + ".flux_" + setup.scalars[n].name,
                       [=](const Readings& now) { return now.scalars[n].body_fluxes[owner]; },
                       [n, diffusivity = setup.scalars[n].diffusivity](const FlowScales& size) {
                         return (diffusivity / size.cell + size.speed) * size.scalars[n] *
                                size.area;
                       }});
  }
}

}  // namespace

constexpr Feature body_feature{
    .is_used = [](const Subdomain& local) { return !local.setup.bodies.empty(); },
    .needs = body_needs,
    .costs = body_costs,
    .add_columns =
        [](const Case& setup, MonitorColumns& columns) {
          for (int n = 0; n < std::ssize(setup.bodies); ++n) add_body_columns(setup, n, columns);
          if (setup.bodies.empty()) return;
          columns.push_back(
              {"pressure_solves",
               [](const Readings& now) { return static_cast<double>(now.pressure_solves); },
               [](const FlowScales&) { return never; }});
        }};

}  // namespace squall

// What every case has, a velocity and its pressure, and the features that need no code of their own
// beyond their kernels: a bulk velocity that is held, an implicit drag, and walls.
#include "solver/physics/flow.hpp"

#include <algorithm>
#include <string>

#include "solver/case/device_case.hpp"
#include "solver/case/metrics.hpp"
#include "solver/diagnostics/readings.hpp"
#include "solver/pressure/pressure_solver.hpp"

namespace squall {
namespace {

using Stored = FieldDeclaration::Stored;

Needs flow_needs(const Subdomain& local) {
  Needs needs = Needs::none();
  for (int axis = 0; axis < local.setup.mesh.dimensions; ++axis) {
    needs.fields.push_back({.name = velocity_name(axis),
                            .halo = velocity_halo(local.layout),
                            .component = local.axes.internal[axis]});
  }
  needs.fields.push_back({.name = potential_name, .halo = potential_halo(local.layout)});
  // Two velocities: the Runge-Kutta registers of a step, and the diagnostics' room between steps.
  needs.fields.push_back(
      {.name = scratch_name, .copies = 2 * local.setup.mesh.dimensions, .stored = Stored::nowhere});
  needs.reads_row_ghosts = predicts_each_step(local.setup);
  return needs;
}

template <class Real>
void upload_tables(const Subdomain& local, Storage& storage) {
  const Grid<Real> grid = make_grid<Real>(local.setup, local.axes, local.slab, storage);
  const DeviceCase<Real> given(local.setup, local.axes, grid, local.diffusion, *local.scheme,
                               storage);
  make_bulk_flow(local.setup, local.axes, 1, storage);
  storage.allocate<Control>(2);  // the step's, and that of the diagnostics
}

Costs flow_costs(const Subdomain& local) {
  Costs costs = pressure_costs(local);
  costs.bytes += uploaded_bytes([&](Storage& storage) {
    local.setup.precision == Precision::float32 ? upload_tables<float>(local, storage)
                                                : upload_tables<double>(local, storage);
  });
  for (int c = 0; c < 3; ++c) costs.bytes += forcing_plan(local, c).bytes(local.layout.cells);
  if (local.on_gpu) costs.bytes += most_reduction_blocks * largest_accumulator;
  const double halo = velocity_exchange(local).bytes;
  const int halo_planes = 2 * local.setup.mesh.dimensions;
  costs.traffic.overlaps.push_back(
      needs_of(local).amends == Amends::nothing
          ? Traffic::Overlap{halo * halo_planes / (halo_planes - 1), share_of_stage_kernel}
          : Traffic::Overlap{local.setup.bodies.empty() ? halo : 0, share_of_transform});
  ++costs.traffic.gathers;  // of the rates that size the step
  return costs;
}

void add_flow_columns(const Case& setup, MonitorColumns& columns) {
  const auto dissipation = [viscosity = setup.viscosity](const Readings& now) {
    double total = viscosity * (now.flow.squared_gradient + now.walls.squared_gradient);
    total += now.wide.viscous + now.flow.wall_dissipation;
    return total / now.fluid_volume;
  };
  columns.insert(
      columns.end(),
      {{"step", [](const Readings& now) { return static_cast<double>(now.clock.step); }},
       {"time", [](const Readings& now) { return now.clock.time; }},
       {"dt", [](const Readings& now) { return now.clock.dt; }},
       {"cfl", [](const Readings& now) { return now.clock.dt * now.flow.rate.value(); }},
       {"kinetic_energy", [](const Readings& now) { return now.flow.energy / now.fluid_volume; }},
       {"dissipation", dissipation},
       {"max_divergence", [](const Readings& now) { return now.flow.max_divergence; },
        [](const FlowScales& size) { return size.speed / size.cell; }},
       {"numerical_dissipation",
        [](const Readings& now) { return now.wide.numerical / now.fluid_volume; }}});
}

void add_bulk_flow_columns(const Case& setup, MonitorColumns& columns) {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (!setup.is_periodic(axis)) continue;
    columns.push_back({std::string("bulk_velocity_") + axis_names[axis],
                       [axis](const Readings& now) {
                         return now.flow.momentum[now.axes.internal[axis]] / now.fluid_volume;
                       },
                       &FlowScales::speed});
    if (!setup.forcing.bulk_velocity[axis]) continue;
    if (setup.forcing.is_flow_rate[axis]) {
      columns.push_back({std::string("flow_rate_") + axis_names[axis],
                         [axis, length = setup.mesh.length(axis)](const Readings& now) {
                           return now.flow.momentum[now.axes.internal[axis]] / length;
                         },
                         [](const FlowScales& size) { return size.speed * size.area; }});
    }
    columns.push_back(
        {std::string("forcing.acceleration_") + axis_names[axis],
         [axis](const Readings& now) { return now.bulk_acceleration[now.axes.internal[axis]]; },
         [](const FlowScales& size) { return (size.pressure + size.shear) / size.length; }});
  }
}

void add_wall_columns(const Case& setup, MonitorColumns& columns) {
  for (int face = 0; face < 2 * setup.mesh.dimensions; ++face) {
    const int axis = face / 2;
    const int side = face % 2;
    if (setup.boundary[axis][side].kind != BoundaryKind::wall) continue;
    for (int along = 0; along < setup.mesh.dimensions; ++along) {
      if (along == axis) continue;
      const auto shear = [=,
                          unit = setup.mesh.face_area(axis) / setup.density](const Readings& now) {
        const Index& internal = now.axes.internal;
        return now.walls.stresses[WallSums::place(internal[along], internal[axis], side)] / unit;
      };
      columns.push_back(
          {face_name(axis, side) + ".shear_" + axis_names[along], shear, &FlowScales::shear});
    }
  }
}

}  // namespace

Factorisation forcing_plan(const Subdomain& local, int c) {
  return {local.setup.forcing.acceleration[local.axes.user[c]], c, local.axes,
          local.diffusion.drag_rate > 0};
}

Traffic velocity_exchange(const Subdomain& local) {
  const int messages = local.stages() * (2 * local.setup.mesh.dimensions - 1);
  const int planes = messages * local.layout.radius;
  return {.bytes = static_cast<double>(planes * local.bytes(local.layout.strides.plane)),
          .messages = messages};
}

constexpr Feature flow_feature{.is_used = [](const Subdomain&) { return true; },
                               .needs = flow_needs,
                               .costs = flow_costs,
                               .add_columns = add_flow_columns};

constexpr Feature bulk_flow_feature{
    .is_used =
        [](const Subdomain& local) {
          return std::ranges::any_of(local.setup.forcing.bulk_velocity,
                                     [](const auto& target) { return target.has_value(); });
        },
    .needs = [](const Subdomain&) { return Needs::none(); },
    .costs = [](const Subdomain& local) { return Costs{.traffic = {.gathers = local.stages()}}; },
    .add_columns = add_bulk_flow_columns};

constexpr Feature implicit_drag_feature{
    .is_used = [](const Subdomain& local) { return local.diffusion.drag_rate > 0; },
    .needs = [](const Subdomain&) { return Needs{.carries_pressure = true}; }};

// Walls act through the ghosts alone.
constexpr Feature wall_feature{
    .is_used = [](const Subdomain& local) { return local.setup.count(BoundaryKind::wall) > 0; },
    .needs = [](const Subdomain&) { return Needs::none(); },
    .add_columns = add_wall_columns};

}  // namespace squall

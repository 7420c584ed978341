#include "solver/diagnostics/readings.hpp"

#include "solver/geometry/scene.hpp"

namespace squall {

using enum MonitorColumn::Kind;

double Readings::value(const MonitorColumn& column, std::span<const double> earlier) const {
  const auto component = [&] { return axes_.internal[column.component]; };
  switch (column.kind) {
    case step:
      return static_cast<double>(clock.step);
    case MonitorColumn::Kind::time:
      return clock.time;
    case dt:
      return clock.dt;
    case cfl:
      return clock.dt * flow.rate.value();
    case kinetic_energy:
      return flow.energy / fluid_volume;
    case dissipation:
      return dissipated() / fluid_volume;
    case subgrid_dissipation:
      return (flow.eddy_dissipation + walls.eddy_dissipation) / fluid_volume;
    case max_divergence:
      return flow.max_divergence;
    case bulk_velocity:
      return flow.momentum[component()] / fluid_volume;
    case MonitorColumn::Kind::bulk_acceleration:
      return bulk_acceleration[component()];
    case wall_shear: {
      const int wall = WallSums::place(component(), axes_.internal[column.axis], column.side);
      return walls.stresses[wall] / face_area(column);
    }
    case force:
    case moment:
    case force_coefficient:
    case moment_coefficient:
      return of_body(column);
    case probe_velocity:
      return probed_velocity[column.component][column.owner];
    case probe_pressure:
      return probed_pressure[column.owner];
    case derived:
      return case_.monitor[column.component].value(earlier);
    default:
      return of_scalar(column);
  }
}

double Readings::dissipated() const {
  double total = case_.viscosity * (flow.squared_slopes + walls.squared_slopes);
  for (const Load& load : loads) total += load.dissipation;
  return total;
}

double Readings::of_scalar(const MonitorColumn& column) const {
  const OfScalar& scalar = scalars[column.scalar];
  const int face = 2 * axes_.internal[column.axis] + column.side;
  switch (column.kind) {
    case scalar_mean:
      return scalar.offset + scalar.sums.integral / scalar.sums.volume;
    case scalar_min:
      return scalar.offset - scalar.sums.lowest_negated;
    case scalar_max:
      return scalar.offset + scalar.sums.highest;
    case diffusive_flux:
      return scalar.ends.diffusive[face] / face_area(column);
    case advective_flux:
      return scalar.ends.advective[face] / face_area(column);
    case body_flux:
      return scalar.body_fluxes[column.owner];
    default:
      return scalar.offset + scalar.probed[column.owner];
  }
}

double Readings::of_body(const MonitorColumn& column) const {
  const Load& load = loads[column.owner];
  const int c = axes_.internal[column.component];
  if (column.kind == force) return load.force[c];
  if (column.kind == moment) return moment_on(column.owner, column.component);

  const auto [velocity, area, length] =
      case_.bodies[column.owner].reference.value_or(Body::Reference{});
  const double unit = velocity * velocity * area / 2;
  if (column.kind == force_coefficient) return load.force[c] / unit;
  return moment_on(column.owner, column.component) / (unit * length.value_or(1));
}

// The load's moment is about the pivot, and M(center) = M(pivot) + (pivot - center) x F.
double Readings::moment_on(int body, int axis) const {
  const Load& load = loads[body];
  const Point pivot = pivot_of(case_, case_.bodies[body]);
  const auto lever = [&](int arm, int along) {
    return (pivot[arm] - case_.bodies[body].center[arm]) * load.force[axes_.internal[along]];
  };
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  // The internal axes may be left-handed.
  const double handedness = (axes_.user[0] + 1) % 3 == axes_.user[1] ? 1 : -1;
  return handedness * load.moment[axes_.internal[axis]] + lever(a, b) - lever(b, a);
}

double Readings::face_area(const MonitorColumn& column) const {
  return case_.mesh.volume() / case_.mesh.length(column.axis);
}

}  // namespace squall

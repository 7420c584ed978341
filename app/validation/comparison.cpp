#include "app/validation/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/validation/exact_statistics.hpp"
#include "app/validation/field.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall {
namespace {

// Of the reference's fields.
struct Scales {
  double speed = 0;
  double pressure = 0;
  std::vector<double> scalars;
};

// Two fluids at rest agree.
double relative(double difference, double scale) {
  return difference == 0 ? 0 : std::abs(difference / scale);
}

// Within a body the pressure means nothing, and is mostly round-off over a time step.
Field fluid_pressure(Simulation& simulation, const Case& setup) {
  Field pressure = read_fields(simulation, Quantity::pressure).front();
  if (setup.bodies.empty()) return pressure;
  const Field solid = read_field(simulation, simulation.named_arrays().back());
  for (std::size_t n = 0; n < solid.values.size(); ++n) pressure.values[n] *= 1 - solid.values[n];
  return pressure;
}

// The size of the terms that cancel in a column, which sets its round-off; 0 if none do.
double scale_of(const MonitorColumn& column, const Case& setup, const Scales& scales) {
  using enum MonitorColumn::Kind;
  const double cell = setup.mesh.narrowest_cell();
  const double length = std::pow(setup.mesh.volume(), 1.0 / setup.mesh.dimensions);
  const double area = setup.mesh.volume() / length;
  const double scalar = setup.scalars.empty() ? 0 : scales.scalars[column.scalar];
  const double conductance =
      setup.scalars.empty() ? 0 : setup.scalars[column.scalar].diffusivity / cell;
  const double shear = setup.viscosity * scales.speed / cell;
  switch (column.kind) {
    case max_divergence:
      return scales.speed / cell;
    case bulk_velocity:
    case probe_velocity:
      return scales.speed;
    case bulk_acceleration:
      return (scales.pressure + shear) / length;
    case wall_shear:
      return shear;
    case probe_pressure:
      return scales.pressure;
    case force:
      return (scales.pressure + shear) * area;
    case moment:
      return (scales.pressure + shear) * area * length;
    case scalar_mean:
    case scalar_min:
    case scalar_max:
    case probe_scalar:
      return scalar;
    case diffusive_flux:
      return conductance * scalar;
    case advective_flux:
      return scales.speed * scalar;
    case body_flux:
      return (conductance + scales.speed) * scalar * area;
    default:
      return 0;
  }
}

// Coefficients and the user's own columns are left out, as the host makes them of the others.
Difference worst_column(Simulation& candidate, Simulation& reference, const Case& setup,
                        const Scales& scales) {
  using enum MonitorColumn::Kind;
  const std::vector<MonitorColumn> columns = monitor_columns(setup);
  const std::vector<double> found = candidate.monitor();
  const std::vector<double> expected = reference.monitor();
  Difference worst{"monitor"};
  for (std::size_t n = 0; n < columns.size() && !std::isnan(worst.relative); ++n) {
    const auto kind = columns[n].kind;
    if (kind == force_coefficient || kind == moment_coefficient || kind == derived) continue;
    const double difference = relative(
        found[n] - expected[n], larger(std::abs(expected[n]), scale_of(columns[n], setup, scales)));
    if (std::isnan(difference) || difference > worst.relative) {
      worst = {columns[n].name, difference};
    }
  }
  return worst;
}

}  // namespace

bool Comparison::agrees() const {
  return std::ranges::all_of(
      differences, [&](const Difference& difference) { return difference.relative <= tolerance; });
}

Comparison compare(Simulation& candidate, Simulation& reference, const Case& setup) {
  Comparison result{.differences = {}, .tolerance = tolerance(setup.precision)};
  const auto add = [&](const std::string& name, const Field& found, const Field& expected,
                       double scale) {
    result.differences.push_back({name, relative(largest_difference(found, expected), scale)});
  };
  Scales scales;

  const std::vector<Field> velocity = read_fields(candidate, Quantity::face_velocity);
  const std::vector<Field> true_velocity = read_fields(reference, Quantity::face_velocity);
  scales.speed = largest_magnitude(true_velocity);
  constexpr std::array component_names{"u", "v", "w"};
  for (std::size_t axis = 0; axis < velocity.size(); ++axis) {
    add(component_names[axis], velocity[axis], true_velocity[axis], scales.speed);
  }

  const Field true_pressure = fluid_pressure(reference, setup);
  scales.pressure = larger(largest_magnitude({&true_pressure, 1}), scales.speed * scales.speed);
  add("p", fluid_pressure(candidate, setup), true_pressure, scales.pressure);

  for (std::size_t n = 0; n < setup.scalars.size(); ++n) {
    const Field expected = read_field(reference, reference.named_arrays()[n]);
    scales.scalars.push_back(largest_magnitude({&expected, 1}));
    add(expected.info.name, read_field(candidate, candidate.named_arrays()[n]), expected,
        scales.scalars.back());
  }
  result.differences.push_back(worst_column(candidate, reference, setup, scales));
  return result;
}

std::unique_ptr<Simulation> run_on(Device& device, const Case& setup, std::int64_t steps) {
  auto simulation = make_simulation(setup, device);
  simulation->start();
  if (setup.statistics) advance_sampling(*simulation, steps, setup.statistics->every);
  simulation->advance(steps, std::numeric_limits<double>::infinity());
  return simulation;
}

Comparison compare_devices(const Case& setup, std::int64_t steps, Device& candidate,
                           Device& reference) {
  const auto first = run_on(candidate, setup, steps);
  return compare(*first, *run_on(reference, setup, steps), setup);
}

}  // namespace squall

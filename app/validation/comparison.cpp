#include "app/validation/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "app/validation/exact_statistics.hpp"
#include "app/validation/field.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall {
namespace {

// Two fluids at rest agree.
double relative(double difference, double scale) {
  return difference == 0 ? 0 : std::abs(difference / scale);
}

Field outside_bodies(Field field, Simulation& simulation, const Case& setup) {
  if (setup.bodies.empty()) return field;
  const Field solid = read_field(simulation, simulation.named_arrays().back());
  for (std::size_t n = 0; n < solid.values.size(); ++n) field.values[n] *= 1 - solid.values[n];
  return field;
}

// Within a body the pressure means nothing, and is mostly round-off over a time step.
Field fluid_pressure(Simulation& simulation, const Case& setup) {
  return outside_bodies(read_fields(simulation, Quantity::pressure).front(), simulation, setup);
}

// A sliver's scalar has the round-off of a whole face's flux over its own small capacity, which
// shows in single precision.
Field scalar_of(Simulation& simulation, const Case& setup, std::size_t n) {
  Field scalar = read_field(simulation, simulation.named_arrays()[n]);
  if (setup.precision == Precision::float64) return scalar;
  return outside_bodies(std::move(scalar), simulation, setup);
}

// Of the user's own columns, those that the host makes of the others are left out.
Difference worst_column(Simulation& candidate, Simulation& reference, const Case& setup,
                        FlowScales scales) {
  scales.cell = setup.mesh.narrowest_cell();
  scales.length = std::pow(setup.mesh.volume(), 1.0 / setup.mesh.dimensions);
  scales.area = setup.mesh.volume() / scales.length;
  scales.shear = setup.viscosity * scales.speed / scales.cell;
  const MonitorColumns columns = monitor_columns(setup);
  const std::vector<double> found = candidate.monitor();
  const std::vector<double> expected = reference.monitor();
  Difference worst{"monitor"};
  const std::size_t first_own = columns.size() - setup.monitor.size();
  for (std::size_t n = 0; n < columns.size(); ++n) {
    if (n >= first_own && setup.monitor[n - first_own].reductions.empty()) continue;
    const double difference =
        relative(found[n] - expected[n], larger(std::abs(expected[n]), columns[n].scale(scales)));
    if (std::isnan(difference)) return {columns[n].name, difference};
    if (difference > worst.relative) worst = {columns[n].name, difference};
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
  FlowScales scales;  // of the reference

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
    const Field expected = scalar_of(reference, setup, n);
    scales.scalars.push_back(largest_magnitude({&expected, 1}));
    add(expected.info.name, scalar_of(candidate, setup, n), expected, scales.scalars.back());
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
  Comparison found = compare(*first, *run_on(reference, setup, steps), setup);
  if (setup.has_moving_body()) found.tolerance = std::max(found.tolerance, tolerance_of_motion);
  return found;
}

}  // namespace squall

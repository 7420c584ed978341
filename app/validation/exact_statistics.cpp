#include "app/validation/exact_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/validation/unit_box.hpp"

namespace squall {

std::map<std::string, Field> read_statistics(Simulation& simulation, Averages which) {
  std::map<std::string, Field> fields;
  for (const ArrayInfo& array : simulation.statistics()->arrays(which)) {
    Field& field = fields[array.name] = {array, std::vector<double>(array.values())};
    simulation.statistics()->read(which, array, std::as_writable_bytes(std::span(field.values)));
  }
  return fields;
}

void advance_sampling(Simulation& simulation, std::int64_t last_step, std::int64_t every) {
  simulation.statistics()->sample();
  while (simulation.step() < last_step) {
    simulation.advance(std::min(last_step, (simulation.step() / every + 1) * every),
                       std::numeric_limits<double>::infinity());
    simulation.statistics()->sample();
  }
}

// u = stream + s sin(wt) / 10 and w = s sin(wt + pi/3) / 10, where s = 1/2 + sin(2 pi y). Of the
// mean square of s, 1/4 lies in mode 0 and 1/2 in mode 1.
StatisticsErrors measure_statistics(double stream, Precision precision, Device& device) {
  constexpr int steps = 60;
  constexpr double period = 0.012;
  const std::string shape = "0.1*(0.5 + sin(2*pi*y))";
  const std::string rate = fmt::format("(2*pi/{})", period);
  const UnitBox box{.axes = {{4}, {10}, {6}},
                    .viscosity = 0,
                    .initial = {fmt::to_string(stream), "0", shape + "*sin(pi/3)"},
                    .acceleration = {fmt::format("{0}*{1}*cos({1}*t)", shape, rate), "0",
                                     fmt::format("{0}*{1}*cos({1}*t + pi/3)", shape, rate)},
                    .settings = {fmt::format("time.dt={}", period / steps),
                                 R"(statistics={start=0, average=["x", "y", "z"], spectra=true})"}};
  const auto simulation = make_simulation(box.to_case(precision), device);
  simulation->start();
  advance_sampling(*simulation, steps, 2);

  constexpr double variance = 0.01 * 0.75 / 2;
  const auto error = [](const std::vector<double>& found, const std::vector<double>& exact) {
    double largest = 0;
    for (std::size_t n = 0; n < found.size(); ++n) {
      largest = larger(largest, std::abs(found[n] - (n < exact.size() ? exact[n] : 0)));
    }
    return largest / variance;
  };
  const auto total = read_statistics(*simulation, Averages::total);
  const auto spectra = read_statistics(*simulation, Averages::spectra);
  const std::vector<double>& stress = total.at("reynolds_stress").values;
  const std::vector modes{variance / 3, 0.0, variance / 3, 2 * variance / 3, 0.0, 2 * variance / 3};
  StatisticsErrors errors{
      .mean = error(total.at("mean_velocity").values, {stream}) * std::sqrt(variance),
      .stress = error(stress, {variance, 0, variance / 2, 0, 0, variance}),
      .spectrum = error(spectra.at("velocity_spectrum_y").values, modes)};
  errors.spectrum = larger(errors.spectrum, error(spectra.at("velocity_spectrum").values, modes));
  for (const auto& [name, spectrum] : spectra) {
    if (!name.starts_with("velocity")) continue;
    std::vector<double> sums(3);
    for (std::size_t n = 0; n < spectrum.values.size(); ++n) sums[n % 3] += spectrum.values[n];
    errors.spectrum_sum =
        larger(errors.spectrum_sum, error(sums, {stress[0], stress[3], stress[5]}));
  }
  return errors;
}

}  // namespace squall

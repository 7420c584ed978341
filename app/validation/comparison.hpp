// One device against another, field by field.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "solver/simulation.hpp"

namespace squall {

struct Difference {
  std::string name;
  // The largest anywhere, over the reference's largest speed (for a velocity), over the larger of
  // its largest pressure and that speed squared (for pressure), or over its largest value (for a
  // scalar). A monitor column's is over the size of the terms that it sums.
  double relative = 0;
};

// What round-off may add up to in 50 steps.
constexpr double tolerance(Precision precision) {
  return precision == Precision::float64 ? 1e-11 : 1e-4;
}
// Each device cuts the cells of a moving body by itself, in single precision.
inline constexpr double tolerance_of_motion = 1e-5;

struct Comparison {
  std::vector<Difference> differences;
  double tolerance = 0;

  // False for NaN.
  [[nodiscard]] bool agrees() const;
};

// The velocity, the fluid's pressure, each scalar, and last the monitor column that differs most.
Comparison compare(Simulation& candidate, Simulation& reference, const Case& setup);

// Takes `steps` from the start of the case. Any statistics begin there too.
std::unique_ptr<Simulation> run_on(Device& device, const Case& setup, std::int64_t steps);

// Runs the case from its start on both devices.
Comparison compare_devices(const Case& setup, std::int64_t steps, Device& candidate,
                           Device& reference);

struct NamedCase {
  std::string name;
  Case setup;
};

// Cases that between them take every path through a device's kernels.
std::vector<NamedCase> comparison_cases(Precision precision);

// Cases with values of about 1 that between them take every path through the statistics' kernels.
std::vector<NamedCase> statistics_cases(Precision precision);

// The largest difference in any statistic, over the larger of 1 and that statistic's largest value.
Comparison compare_statistics(const Case& setup, std::int64_t steps, Device& candidate,
                              Device& reference);

}  // namespace squall

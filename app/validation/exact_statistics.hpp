// Statistics on the host, and a flow whose statistics are known exactly.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "app/validation/field.hpp"
#include "solver/statistics/statistics.hpp"

namespace squall {

// The arrays of the statistics, by name.
std::map<std::string, Field> read_statistics(Simulation& simulation, Averages which);

// Steps on to `last_step`, with a sample now and at each multiple of `every`.
void advance_sampling(Simulation& simulation, std::int64_t last_step, std::int64_t every);

// The largest errors, relative to the variance; that of the mean is relative to its square root.
struct StatisticsErrors {
  // The bounds: `most` for the error of the time steps, `most_in_sum` for round-off.
  static constexpr double most = 1e-4;
  static constexpr double most_in_sum = 1e-13;

  double mean = 0;
  double stress = 0;
  double spectrum = 0;
  double spectrum_sum = 0;  // against the variance that was found

  // False for NaN.
  [[nodiscard]] bool are_small() const {
    return larger(mean, larger(stress, spectrum)) <= most && spectrum_sum <= most_in_sum;
  }
};

// Over one period of an inviscid shear flow that swings by about 0.1 around a uniform stream, and
// that the mesh holds exactly.
StatisticsErrors measure_statistics(double stream, Precision precision, Device& device);

}  // namespace squall

// All that is measured for a row of the time series, and how the columns follow from it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/scalar/conditions.hpp"
#include "solver/case/axes.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall {

// Tallies, loads and the acceleration are in internal axes.
class Readings {
 public:
  struct OfScalar {
    double offset = 0;  // which the tally and the probes lack
    ScalarSums sums;
    BoundaryFluxes ends;
    std::vector<double> body_fluxes;
    std::vector<double> probed;
  };

  Clock clock;
  double fluid_volume = 0;
  FlowSums flow;
  WallSums walls;
  std::array<double, 3> bulk_acceleration{};
  std::vector<Load> loads;
  std::vector<OfScalar> scalars;
  std::array<std::vector<double>, 3> probed_velocity;  // by the user's axis and probe
  std::vector<double> probed_pressure;

  Readings(const Case& of_case, const Axes& axes) : case_(of_case), axes_(axes) {}

  // `earlier` holds the columns before this one.
  [[nodiscard]] double value(const MonitorColumn& column, std::span<const double> earlier) const;

 private:
  [[nodiscard]] double dissipated() const;
  [[nodiscard]] double of_scalar(const MonitorColumn& column) const;
  [[nodiscard]] double of_body(const MonitorColumn& column) const;
  [[nodiscard]] double moment_on(int body, int axis) const;
  [[nodiscard]] double face_area(const MonitorColumn& column) const;

  const Case& case_;
  const Axes& axes_;
};

}  // namespace squall

// Which time series a case has.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

struct MonitorColumn {
  enum class Kind : std::uint8_t {
    step,
    time,
    dt,
    cfl,
    kinetic_energy,
    dissipation,
    max_divergence,
    subgrid_dissipation,
    bulk_velocity,
    bulk_acceleration,
    wall_shear,
    scalar_mean,
    scalar_min,
    scalar_max,
    diffusive_flux,
    advective_flux,
    force,
    moment,
    force_coefficient,
    moment_coefficient,
    body_flux,
    probe_velocity,
    probe_pressure,
    probe_scalar,
    derived,
  };

  std::string name;
  Kind kind = Kind::step;
  int component = 0;  // of a vector; for a derived column, its place in Case::monitor
  int axis = 0;       // axis and side of a face
  int side = 0;
  int scalar = 0;
  int owner = 0;  // the body or probe
};

// The built-in columns, then those of Case::monitor.
std::vector<MonitorColumn> monitor_columns(const Case& setup);

}  // namespace squall

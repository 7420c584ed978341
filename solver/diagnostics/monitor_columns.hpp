// The time series of a case.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

struct Readings;

// The sizes of things in a flow, by which a column's round-off is judged.
struct FlowScales {
  double speed = 0;
  double pressure = 0;
  double shear = 0;  // viscosity * speed / cell
  std::vector<double> scalars;
  double cell = 0;    // the narrowest
  double length = 0;  // and area, of the domain
  double area = 0;
};

struct MonitorColumn {
  std::string name;
  std::function<double(const Readings&)> value;
  // The size of the terms that cancel in the value, if any do.
  std::function<double(const FlowScales&)> scale = [](const FlowScales&) { return 0.0; };
};

using MonitorColumns = std::vector<MonitorColumn>;

// Those that the features declare, then those of Case::monitor.
MonitorColumns monitor_columns(const Case& setup);

}  // namespace squall

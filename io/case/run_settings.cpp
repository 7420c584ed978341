#include "io/case/run_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

#include "io/case/fingerprint.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall {
namespace {

template <class Number>
void add(Fingerprints& settings, const std::string& key, const std::optional<Number>& value) {
  if (value) settings[key] = fmt::to_string(*value);
}

void add_series(Fingerprints& settings, const std::string& section, const Output& output) {
  std::set<std::string> fields(output.scalars.begin(), output.scalars.end());
  for (const Quantity field : output.fields) fields.insert(quantity_names[static_cast<int>(field)]);
  add(settings, section + ".interval", output.interval);
  add(settings, section + ".start", output.start);
  settings[section + ".fields"] = fmt::to_string(fields);
  settings[section + ".precision"] = fmt::to_string(size_of(output.precision));
  settings[section + ".compression"] = fmt::to_string(output.compression);
}

void add_time(Fingerprints& settings, const TimeControl& time) {
  add(settings, "time.end", time.end);
  add(settings, "time.steps", time.steps);
  add(settings, "time.steady", time.steady);
  settings["time.cfl"] = fmt::to_string(time.cfl);
  add(settings, "time.max_dt", time.max_dt);
  add(settings, "time.dt", time.dt);
}

void add_statistics(Fingerprints& settings, const Averaging& averaging) {
  settings["statistics.start"] = fmt::to_string(averaging.start);
  settings["statistics.average"] = fmt::to_string(averaging.axes);
  settings["statistics.every"] = fmt::to_string(averaging.every);
  add(settings, "statistics.interval", averaging.interval);
  settings["statistics.spectra"] = fmt::to_string(averaging.spectra);
}

// A formula reads columns by their places, which move when a probe is added, so names stand in.
void add_monitor(Fingerprints& settings, const Case& setup) {
  const std::vector<MonitorColumn> columns = monitor_columns(setup);
  for (const DerivedColumn& column : setup.monitor) {
    std::string names_read;
    std::vector<Instruction> code = column.value.code();
    for (Instruction& instruction : code) {
      if (instruction.op != Op::variable) continue;
      names_read += " " + columns[instruction.variable].name;
      instruction.variable = 0;
    }
    settings["monitor." + column.name] = input::fingerprint(Expression(code)) + names_read;
  }
}

}  // namespace

Fingerprints run_settings(const Case& setup) {
  Fingerprints settings;
  add_time(settings, setup.time);
  add_series(settings, "output", setup.output);
  settings["output.monitor_every"] = fmt::to_string(setup.output.monitor_every);
  for (const Probe& probe : setup.probes)
    settings["probe." + probe.name] = fmt::to_string(probe.at);
  for (const Slice& slice : setup.slices) {
    add_series(settings, "slice." + slice.name, slice.output);
    for (int axis = 0; axis < 3; ++axis) {
      add(settings, fmt::format("slice.{}.{}", slice.name, axis_names[axis]), slice.cell[axis]);
    }
  }
  if (setup.statistics) add_statistics(settings, *setup.statistics);
  add_monitor(settings, setup);
  return settings;
}

}  // namespace squall

// [monitor]: columns of the user's own for monitor.csv.
#include "io/case/definitions.hpp"
#include "io/case/sections/sections.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall::input {

void read_monitor(Setting& section, CaseReader& reader) {
  VariableNames columns;
  int count = 0;
  for (const MonitorColumn& column : monitor_columns(reader.setup()))
    columns[column.name] = count++;
  columns["t"] = columns.at("time");

  Names reserved;
  for (const auto& column : columns) reserved.push_back(column.first);
  for (const auto& parameter : reader.parameters) reserved.push_back(parameter.first);

  const std::vector<const Setting*> definitions = ordered_definitions(section, reserved);
  for (const Setting* definition : definitions) columns[definition->name] = count++;
  for (const Setting* definition : definitions) {
    reader.setup().monitor.push_back({definition->name, reader.expression(*definition, columns)});
  }
}

}  // namespace squall::input

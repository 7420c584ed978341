// [parameters] and [monitor]: the user's own constants and monitor columns, which may refer to one
// another in any order.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"
#include "io/expression/tokens.hpp"
#include "io/text/text.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall::input {
namespace {

// A formula reads columns by their places, which move when a probe is added, so names stand in.
std::string fingerprint_by_names(const Expression& formula, const Names& columns) {
  std::string names_read;
  std::vector<Instruction> code = formula.code();
  for (Instruction& instruction : code) {
    if (instruction.op != Op::variable) continue;
    names_read.append(" ").append(columns[std::exchange(instruction.variable, 0)]);
  }
  return fingerprint(Expression(code)) + names_read;
}

// A topological sort, depth first along the references.
struct Walk {
  std::map<std::string_view, const Setting*> unplaced;
  std::vector<const Setting*> path;
  std::vector<const Setting*> order;

  void place(std::string_view name) {
    const auto found = unplaced.find(name);
    if (found == unplaced.end()) return;
    const Setting& entry = *found->second;
    refuse_circle(entry);
    if (entry.type == Setting::Type::string) {
      path.push_back(&entry);
      for (const auto used : entry.locate_errors([&] { return names_in(entry.text); })) place(used);
      path.pop_back();
    }
    unplaced.erase(found);
    order.push_back(&entry);
  }

  void refuse_circle(const Setting& entry) const {
    std::string circle;
    for (auto step = std::ranges::find(path, &entry); step != path.end(); ++step) {
      circle += (*step)->name + " -> ";
    }
    if (!circle.empty()) entry.fail("it depends on itself: " + excerpt(circle + entry.name, 200));
  }
};

// The entries of `table`, each after those that it refers to and otherwise as written. Checks
// their names, and fails on a circular reference.
std::vector<const Setting*> ordered_definitions(Setting& table, const Names& reserved) {
  Walk walk;
  for (const Setting* entry : table.entries()) {
    check_name(*entry, reserved);
    walk.unplaced[entry->name] = entry;
  }
  for (const Setting* entry : table.entries()) walk.place(entry->name);
  return walk.order;
}

}  // namespace

void read_parameters(Setting& section, CaseReader& reader) {
  const std::vector<const Setting*> definitions = ordered_definitions(section, built_in_names());
  // All names are known from the start, so that any can be suggested for a misspelt name.
  for (const Setting* definition : definitions) reader.parameters[definition->name] = 0;
  for (const Setting* definition : definitions) {
    reader.parameters[definition->name] = reader.number(*definition);
  }
}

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
  Names names(count);
  for (const auto& [name, place] : columns) names[place] = name;
  for (const Setting* definition : definitions) {
    const Expression value = reader.expression(*definition, columns);
    reader.setup().monitor.push_back({definition->name, value});
    definition->resolved = fingerprint_by_names(value, names);
  }
}

}  // namespace squall::input

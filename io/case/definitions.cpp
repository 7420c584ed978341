#include "io/case/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/expression/tokens.hpp"
#include "io/text/text.hpp"
#include "solver/case/case.hpp"

namespace squall::input {
namespace {

// A depth-first walk along the references.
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

}  // namespace

Names built_in_names() {
  Names names{"x",      "y",      "z",    "t",     "s",
              "u",      "v",      "w",    "p",     "x_face",
              "y_face", "z_face", "time", "solid", "eddy_viscosity"};
  names.insert(names.end(), quantity_names.begin(), quantity_names.end());
  return names;
}

void check_name(const Setting& entry, const Names& reserved) {
  const std::string& name = entry.name;
  if (name.empty() || !starts_name(name.front()) || !std::ranges::all_of(name, continues_name)) {
    entry.fail("a name has only the letters A to Z, digits and '_', and starts with no digit");
  }
  if (name == "pi" || std::ranges::find(reserved, name) != reserved.end()) {
    entry.fail(fmt::format("the name '{0}' is taken; choose another, such as {0}0", name));
  }
}

std::vector<const Setting*> ordered_definitions(Setting& table, const Names& reserved) {
  Walk walk;
  for (const Setting* entry : table.entries()) {
    check_name(*entry, reserved);
    walk.unplaced[entry->name] = entry;
  }
  for (const Setting* entry : table.entries()) walk.place(entry->name);
  return walk.order;
}

}  // namespace squall::input

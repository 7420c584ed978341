// [probe.NAME]: points whose values go into monitor.csv.
#include <fmt/core.h>

#include <algorithm>

#include "io/case/sections/sections.hpp"
#include "solver/diagnostics/probe_weights.hpp"

namespace squall::input {

double within_domain(double coordinate, int axis, const Setting& at, CaseReader& reader) {
  const double low = reader.setup().mesh.faces[axis].front();
  const double high = reader.setup().mesh.faces[axis].back();
  const double slack = 1e-12 * (high - low);
  if (coordinate < low - slack || coordinate > high + slack) {
    at.fail(fmt::format("{0} = {1} is outside the domain, where {0} runs from {2} to {3}",
                        axis_names[axis], coordinate, low, high));
  }
  return std::clamp(coordinate, low, high);
}

void read_probes(Setting& section, CaseReader& reader) {
  for (Setting* probe : reader.named_parts(section)) {
    probe->allow_only({"at"});
    const Setting& at = probe->require("at", reader.dimensions() == 2 ? "[1, 0]" : "[1, 0, 0]");
    Point point = reader.point(at);
    for (int axis = 0; axis < reader.dimensions(); ++axis) {
      point[axis] = within_domain(point[axis], axis, at, reader);
    }
    reader.setup().probes.push_back({probe->name, point});
    // It refuses a point inside a body.
    at.locate_errors(
        [&] { probe_weights(reader.setup(), reader.setup().probes.back().at, -1, true); });
  }
}

}  // namespace squall::input

// [forcing]: what drives the flow from within.
#include <fmt/core.h>

#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"

namespace squall::input {

void read_forcing(Setting& section, CaseReader& reader) {
  section.allow_only({"acceleration", "bulk_velocity"});
  Forcing& forcing = reader.setup().forcing;
  forcing.acceleration = reader.vector(section, "acceleration", "xyztuvw");
  reader.record("forcing.acceleration",
                fingerprint(std::span(forcing.acceleration).first(reader.dimensions())));

  Setting* bulk = section.find("bulk_velocity");
  if (bulk == nullptr) return;
  bulk->allow_only({axis_names.begin(), axis_names.end()});
  reader.refuse_in_2d(*bulk, {"z"});
  for (int axis = 0; axis < reader.dimensions(); ++axis) {
    const Setting* setting = bulk->find(axis_names[axis]);
    if (setting == nullptr) continue;
    if (!reader.setup().is_periodic(axis)) {
      setting->fail(fmt::format("a mean velocity needs a periodic axis, and boundary.{} is not",
                                axis_names[axis]));
    }
    const Expression velocity = reader.expression(*setting, reader.field_variables("t"));
    forcing.bulk_velocity[axis] = velocity;
    reader.record(setting->key, fingerprint(velocity));
  }
}

}  // namespace squall::input

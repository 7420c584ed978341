// [fluid]: its properties.
#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"

namespace squall::input {

void read_fluid(Setting& section, CaseReader& reader) {
  section.allow_only({"viscosity"});
  reader.setup().viscosity = reader.number(section.require("viscosity", "0.01"), not_negative);
  reader.record("fluid.viscosity", fingerprint(reader.setup().viscosity));
}

}  // namespace squall::input

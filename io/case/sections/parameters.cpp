// [parameters]: the user's own constants.
#include "io/case/definitions.hpp"
#include "io/case/sections/sections.hpp"

namespace squall::input {

void read_parameters(Setting& section, CaseReader& reader) {
  const std::vector<const Setting*> definitions = ordered_definitions(section, built_in_names());
  // All are known from the start, so that any can be suggested for a misspelt name.
  for (const Setting* definition : definitions) reader.parameters[definition->name] = 0;
  for (const Setting* definition : definitions) {
    reader.parameters[definition->name] = reader.number(*definition);
  }
}

}  // namespace squall::input

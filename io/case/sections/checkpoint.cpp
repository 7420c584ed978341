// [checkpoint]: how often the state is saved.
#include "io/case/sections/sections.hpp"
#include "io/text/duration.hpp"
#include "io/text/text.hpp"

namespace squall::input {

void read_checkpoint(Setting& section, CaseReader& reader) {
  section.allow_only({"every"});
  std::optional<double>& seconds = reader.setup().checkpoint_seconds;
  const Setting& every = section.with_default(
      "every", Setting::of_string(seconds ? format_duration(*seconds) : "never"));
  if (every.type != Setting::Type::string) {
    every.fail_expecting(R"(a wall time such as "00:30:00", or "never")");
  }
  if (lower_case(trim(every.text)) == "never") {
    seconds.reset();
  } else {
    seconds = every.locate_errors([&] { return parse_duration(every.text); });
  }
}

}  // namespace squall::input

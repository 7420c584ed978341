// [time]: when the run stops, and how long its steps are.
#include <fmt/core.h>

#include "io/case/sections/sections.hpp"

namespace squall::input {

void read_time(Setting& section, CaseReader& reader) {
  section.allow_only({"end", "steps", "steady", "cfl", "max_dt", "dt"});
  TimeControl& time = reader.setup().time;

  Bounds after_start;
  after_start.min = reader.setup().initial.time.value_or(after_start.min);
  time.end = reader.optional_number(section.find("end"), after_start);
  if (const Setting* steps = section.find("steps")) time.steps = reader.count(*steps, 0);
  time.steady = reader.optional_number(section.find("steady"), positive);
  if (!time.end && !time.steps && !time.steady) {
    section.fail("nothing stops the run; add end, steps or steady, as in end = 10");
  }

  time.cfl = reader.number(section.with_default("cfl", Setting::of_real(time.cfl)), positive);
  time.max_dt = reader.optional_number(section.find("max_dt"), positive);
  time.dt = reader.optional_number(section.find("dt"), positive);
  if (time.dt && time.max_dt && *time.dt > *time.max_dt) {
    section.find("dt")->fail(
        fmt::format("is more than max_dt, {}; take one of them away", *time.max_dt));
  }
}

}  // namespace squall::input

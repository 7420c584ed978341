// [initial]: the state and the time at which the run starts.
#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"
#include "io/text/text.hpp"

namespace squall::input {
namespace {

void read_field(Setting& section, CaseReader& reader) {
  Initial& initial = reader.setup().initial;
  initial.velocity = reader.vector(section, "velocity", "xyz");
  initial.noise =
      reader.number(section.with_default("noise", Setting::of_integer(0)), not_negative);
  const auto default_seed = static_cast<std::int64_t>(initial.seed);
  initial.seed = reader.count(section.with_default("seed", Setting::of_integer(default_seed)), 0);
}

void record_field(CaseReader& reader) {
  const Initial& initial = reader.setup().initial;
  reader.record("initial.velocity",
                fingerprint(std::span(initial.velocity).first(reader.dimensions())));
  reader.record("initial.noise", fingerprint(initial.noise));
  if (initial.noise > 0) reader.record("initial.seed", std::to_string(initial.seed));
}

// A sweep over one of these would give the same run each time.
void refuse_idle_overrides(Setting& section, const Setting& from) {
  for (const std::string_view key : {"velocity", "noise", "seed"}) {
    const Setting* setting = section.find(key);
    if (setting != nullptr && setting->origin.rank > 0 && from.origin.rank == 0) {
      setting->fail("has no effect, as initial.from replaces it; add --set initial.from=none");
    }
  }
}

}  // namespace

void read_initial(Setting& section, CaseReader& reader) {
  section.allow_only({"velocity", "noise", "seed", "from", "time"});
  Initial& initial = reader.setup().initial;
  read_field(section, reader);
  if (Setting* from = section.find("from")) {
    refuse_idle_overrides(section, *from);
    initial = {};  // the source replaces the field
    initial.from = reader.path(*from).string();
    from->type = Setting::Type::string;
    from->text = initial.from;
    reader.record(source_key, "an earlier flow");
  } else {
    record_field(reader);
  }

  const Setting& time = section.with_default("time", Setting::of_integer(0));
  if (lower_case(trim(time.text)) == "source") {
    if (initial.from.empty()) time.fail("there is no source; name one in initial.from");
    initial.time.reset();
  } else {
    initial.time = reader.number(time);
  }
  reader.record("initial.time", initial.time ? fingerprint(*initial.time) : "source");
}

}  // namespace squall::input

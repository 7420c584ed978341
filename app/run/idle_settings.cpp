#include "app/run/idle_settings.hpp"

#include <optional>
#include <stdexcept>

#include "io/folder/files.hpp"

namespace squall {

namespace {

// A user may have edited case.toml, and a start that took no step rewrites it. So the text in a
// checkpoint or snapshot of this very step comes first.
std::optional<std::string> case_text_at(const RunFolder& folder, std::int64_t step) {
  for (const std::filesystem::path& place : {folder.checkpoints(), folder.snapshots()}) {
    const auto files = numbered_files(place);
    if (files.empty()) continue;
    try {
      const Hdf5File file(files.rbegin()->second, Hdf5File::Mode::read);
      if (read_moment(file).step == step) return read_provenance(file).case_text;
    } catch (const std::runtime_error&) {
      continue;  // another file may be whole
    }
  }
  if (!std::filesystem::is_regular_file(folder.saved_case())) return std::nullopt;
  return find_case(folder.saved_case().string()).text;
}

}  // namespace

IdleSettings idle_settings(const LoadedCase& loaded, const RunFolder& folder, Moment reached) {
  const std::optional<std::string> text = case_text_at(folder, reached.step);
  if (!text || *text == loaded.text) return {};
  const LoadedCase before =
      with_run_settings_of(*text, "the case stored in " + folder.root().string(), loaded.setup);
  IdleSettings idle{differing_keys(before.run_settings, loaded.run_settings)};

  const auto weigh_limit = [&](const std::string& key, bool is_earlier) {
    if (!is_earlier) idle.keys.erase(key);
    idle.ask_for_earlier_end |= idle.keys.contains(key);
  };
  const TimeControl& time = loaded.setup.time;
  weigh_limit("time.end", time.end && *time.end < reached.time);
  weigh_limit("time.steps", time.steps && *time.steps < reached.step);
  weigh_limit("time.steady", time.steady.value_or(0) > before.setup.time.steady.value_or(0));
  return idle;
}

}  // namespace squall

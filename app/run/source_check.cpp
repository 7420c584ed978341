#include "app/run/source_check.hpp"

#include <fmt/core.h>

#include <system_error>

#include "app/run/unrecorded_source.hpp"
#include "io/case/toml.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

// The place decides only where the content leaves a doubt. A run that goes on needs nothing from
// its source, so one that was deleted or extended where it lay does no harm.
SourceCheck judge(Likeness likeness, const fs::path& source, bool is_in_old_place,
                  bool old_place_exists) {
  if (likeness == Likeness::unknown && is_in_old_place) {
    return {Likeness::same,
            source.string() + " no longer holds the state that the run started from",
            {}};
  }
  if (likeness != Likeness::extended) return {likeness, {}, {}};
  // Whoever names an extended copy of a source that is still there asks for its later state.
  if (!is_in_old_place && old_place_exists) return {Likeness::other, {}, {}};
  return {Likeness::extended,
          source.string() + " has changed since the run started from an earlier state of it; " +
              "--fresh starts from its newest",
          {}};
}

SourceCheck check_recorded(SourceRecord record, const fs::path& source, const RunFolder& run) {
  const fs::path beside = place_beside(record, run);
  SourceCheck check =
      judge(compare_source(record, source), source, source == record.path || source == beside,
            is_there(record.path) || is_there(beside));
  update_place(record, source, run);
  check.record = record;
  return check;
}

// Where the source that `stored` names is to be found, for a run that may have moved.
fs::path present_place(const Manifest& manifest, const fs::path& stored, const RunFolder& run) {
  if (!manifest.source) return is_there(stored) ? stored : namesake_near(stored, run);
  const fs::path beside = place_beside(*manifest.source, run);
  if (beside == stored || !is_there(beside)) return stored;
  const auto is_other = [&](const fs::path& place) {
    return compare_source(*manifest.source, place) == Likeness::other;
  };
  return is_there(stored) && is_other(beside) && !is_other(stored) ? stored : beside;
}

std::string line_for_source(const fs::path& path) {
  return fmt::format("\nfrom = {}\n", input::toml_value(input::Setting::of_string(path.string())));
}

}  // namespace

SourceCheck check_source(const Case& setup, const RunFolder& run, Device& device, Ranks& ranks) {
  const fs::path source = setup.initial.from;
  if (source.empty()) return {};
  SourceCheck check;
  std::string old_path;
  ranks.by_leader([&] {
    const Manifest manifest = read_manifest(run.manifest()).value_or(Manifest{});
    if (manifest.source) check = check_recorded(*manifest.source, source, run);
    old_path = unrecorded_source(manifest.physics);
  });
  old_path = ranks.from_leader(old_path);
  if (old_path.empty()) return check;

  const Recognition found = recognise_source(setup, old_path, run, device, ranks);
  ranks.by_leader([&] {
    check = judge(found.likeness, source, is_namesake(old_path, source), is_there(old_path));
    if (found.file.empty()) return;
    const Hdf5File file(found.file, Hdf5File::Mode::read);
    check.record = record_source(source, found.file, file, run);
  });
  return check;
}

CaseSource find_case_and_source(const std::string& file_or_name) {
  CaseSource found = find_case(file_or_name);
  const RunFolder run(found.directory.empty() ? "." : found.directory);
  if (fs::path(file_or_name).filename() != run.saved_case().filename()) return found;
  const Manifest manifest = read_manifest(run.manifest()).value_or(Manifest{});
  const std::string stored =
      manifest.source ? manifest.source->path : unrecorded_source(manifest.physics);
  const std::string line = line_for_source(stored);
  if (const std::size_t at = found.text.find(line); !stored.empty() && at != std::string::npos) {
    found.text.replace(at, line.size(), line_for_source(present_place(manifest, stored, run)));
  }
  return found;
}

}  // namespace squall

// Of a run's source, Squall 0.1.0 kept only the path. Such a source is recognised by what the run
// made of it: starting from it again must give the first row of the run's monitor.csv.
#pragma once

#include <filesystem>
#include <string>

#include "io/restart/source_record.hpp"
#include "kernels/core/device.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

// The path that stands in the physics of such a run; empty for any other run.
std::string unrecorded_source(const Fingerprints& physics);

struct Recognition {
  Likeness likeness = Likeness::unknown;
  std::filesystem::path file;  // that gave the first row again; empty if none did
};

// Compares initial.from with the source of `run`, which lay at `old_path`. All ranks make the
// call, and the leader gets the answer.
Recognition recognise_source(const Case& setup, const std::filesystem::path& old_path,
                             const RunFolder& run, Device& device, Ranks& ranks);

// Whether `path` could be `old_path` after a folder above the source's run was moved or renamed.
bool is_namesake(const std::filesystem::path& old_path, const std::filesystem::path& path);
// The namesake that lies nearest to the run; `old_path` if there is none.
std::filesystem::path namesake_near(const std::filesystem::path& old_path, const RunFolder& run);

}  // namespace squall

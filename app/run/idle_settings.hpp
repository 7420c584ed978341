// Which settings of a command can no longer take effect, as its run has no step left to take.
#pragma once

#include <set>
#include <string>

#include "io/folder/run_folder.hpp"
#include "io/hdf5/field_file.hpp"

namespace squall {

struct IdleSettings {
  std::set<std::string> keys;
  bool ask_for_earlier_end = false;  // by time.end, time.steps or time.steady
};

// Compares the case with the one under which the run in `folder`, which is of the same physics,
// came to the moment `reached`. A new limit counts only if it might have ended the run before then.
IdleSettings idle_settings(const LoadedCase& loaded, const RunFolder& folder, Moment reached);

}  // namespace squall

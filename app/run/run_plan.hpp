// What a command makes of the results already in its folder: it starts, continues, replaces them,
// does nothing or refuses. Deciding changes no file.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "app/cli/log.hpp"
#include "app/run/run_request.hpp"
#include "io/folder/run_folder.hpp"
#include "io/hdf5/field_file.hpp"
#include "io/restart/checkpoint.hpp"
#include "kernels/core/device.hpp"

namespace squall {

// With nothing set, the run starts from step 0.
struct RunPlan {
  std::optional<Summary> finished;         // there is nothing to do
  std::unique_ptr<Checkpoint> checkpoint;  // continue from here
  bool replaces = false;                   // clear the folder first
  std::optional<SourceRecord> source;      // of the run that is continued; the leader's alone
};

// The keys in which a run's stored physics differs from a case's. Of initial.from, this tells only
// whether both have one; check_source() tells the rest.
std::set<std::string> other_physics(Physics stored, const LoadedCase& loaded);

// A refusal is an InputError. The leader decides, and only its `finished` is filled in fully.
RunPlan plan_run(const RunRequest& request, const RunFolder& folder, Device& device, Log& log,
                 Ranks& ranks = alone());

// The settings of a command that can no longer take effect, as its run has no step left to take.
struct IdleSettings {
  std::set<std::string> keys;
  bool ask_for_earlier_end = false;  // by time.end, time.steps or time.steady
};

// Compares the case with the one under which the run in `folder`, which is of the same physics,
// came to the moment `reached`. A new limit counts only if it might have ended the run before then.
IdleSettings idle_settings(const LoadedCase& loaded, const RunFolder& folder, Moment reached);

}  // namespace squall

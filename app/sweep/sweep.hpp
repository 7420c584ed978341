// A sweep, from what the user asks of it to its table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/cli/exit_code.hpp"
#include "app/cli/log.hpp"
#include "app/run/run_request.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace squall {

// Which cases of a sweep fall to this process.
struct TaskShare {
  std::size_t index = 0;
  std::size_t count = 1;

  [[nodiscard]] bool takes(std::size_t case_number) const { return case_number % count == index; }
};

// The share that the I/N of --task gives or, if that is empty, the Slurm array. Throws InputError.
TaskShare task_share(const std::string& option);

struct SweepRequest {
  CaseSource source;  // read once, so the file may be edited while the sweep runs
  std::vector<std::string> overrides;
  std::vector<Variant> variants;
  TaskShare share;
  SweepFolder folder;
  RunRequest common;  // to all runs: everything but the case and the folder

  // Made anew when needed: a long sweep keeps no more than its list in memory.
  [[nodiscard]] RunRequest run_of(const Variant& variant) const {
    std::vector<std::string> all = overrides;
    for (std::string& assignment : variant.overrides()) all.push_back(std::move(assignment));
    RunRequest run = common;
    run.loaded = load_case(source, all);
    run.folder = folder.of(variant);
    return run;
  }
};

// `device` is the text of --device, and `workers` the most cases at once, or 0 to choose. Bad input
// is thrown before anything is written; the failure of a case is only logged and put on record.
ExitCode run_sweep(const SweepRequest& request, const std::string& device, int workers, Log& log);

}  // namespace squall

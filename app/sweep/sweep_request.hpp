// What the user asks of a sweep.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "app/run/run_request.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace squall {

// Which cases of a sweep fall to this process.
struct TaskShare {
  std::size_t index = 0;
  std::size_t count = 1;

  [[nodiscard]] bool takes(std::size_t case_number) const { return case_number % count == index; }
};

// From the I/N of --task or, if that is empty, from the Slurm array. Throws InputError.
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

}  // namespace squall

// What the user asks of a sweep.
#pragma once

#include <string>
#include <vector>

#include "app/run/run_request.hpp"
#include "app/sweep/task_share.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace squall {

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

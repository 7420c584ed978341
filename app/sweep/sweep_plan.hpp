// What a sweep has left to do. Every case is checked here, and deciding changes no file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "app/cli/log.hpp"
#include "app/sweep/resources.hpp"
#include "app/sweep/sweep.hpp"

namespace squall {

struct Job {
  const Variant* variant = nullptr;
  Resources demand;
  bool replaces = false;       // the run in its folder
  bool shares_device = false;  // with other cases, for most of its time
};

struct SweepPlan {
  // The rows of the table: these cases, then those of earlier commands.
  std::vector<Variant> listed;
  bool drops_rows = false;  // of earlier commands
  // The members below cover only this task's share.
  std::vector<Job> jobs;  // the largest first, so that none is left to run alone at the end
  std::size_t finished = 0;
  std::size_t diverged = 0;  // and unchanged since, so they would again
};

// A refusal is an InputError. The plan points into the request.
SweepPlan plan_sweep(const SweepRequest& request, Device& device, const Capacity& capacity,
                     Log& log);

}  // namespace squall

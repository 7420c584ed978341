// A run whose input has proved good: its steps, its output as that falls due, and how it ends.
#pragma once

#include "app/cli/log.hpp"
#include "app/run/run_request.hpp"
#include "app/run/stopwatch.hpp"
#include "app/run/time_loop.hpp"
#include "io/output/run_output.hpp"

namespace squall {

struct ReadyRun {
  const RunRequest& request;
  Simulation& simulation;
  TimeLoop& loop;
  RunOutput& output;
  Summary summary;  // what is known at the start
  Stopwatch wall;   // running since then
};

// Returns when the run has finished or stopped. Any other end is put on record, and thrown.
Summary run_to_end(const ReadyRun& run, Log& log, Ranks& ranks);

}  // namespace squall

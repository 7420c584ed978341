// What the user asks of one run.
#pragma once

#include <filesystem>
#include <limits>
#include <string>

#include "app/cli/log.hpp"
#include "app/run/stopwatch.hpp"
#include "io/case/case_file.hpp"

namespace squall {

// How long the process may take.
class WallBudget {
 public:
  // No limit.
  WallBudget() = default;
  // The budget runs from now, for the duration `max_wall` or, if that is empty, until the Slurm job
  // ends.
  WallBudget(const std::string& max_wall, Log& log);

  // Whether it is time to begin a stop that may take `seconds_to_stop`. At least half of the budget
  // goes to computing, or a short job could be requeued for ever and gain nothing.
  [[nodiscard]] bool is_spent(double seconds_to_stop) const;

 private:
  Stopwatch used_;
  double seconds_ = std::numeric_limits<double>::infinity();
};

struct RunRequest {
  LoadedCase loaded;
  std::filesystem::path case_file;  // CASE as it was given; a built-in name is no file
  std::filesystem::path folder;
  bool overwrite = false;
  bool fresh = false;
  WallBudget budget;
};

}  // namespace squall

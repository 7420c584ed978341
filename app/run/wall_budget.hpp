// How long the process may take.
#pragma once

#include <limits>
#include <string>

#include "app/cli/log.hpp"
#include "app/run/stopwatch.hpp"

namespace squall {

class WallBudget {
 public:
  // No limit.
  WallBudget() = default;
  // From now, for the duration `max_wall` or, if that is empty, until the Slurm job ends.
  WallBudget(const std::string& max_wall, Log& log);

  // Whether it is time to begin a stop that may take `seconds_to_stop`. At least half of the budget
  // goes to computing, or a short job could be requeued for ever and gain nothing.
  [[nodiscard]] bool is_spent(double seconds_to_stop) const;

 private:
  Stopwatch used_;
  double seconds_ = std::numeric_limits<double>::infinity();
};

}  // namespace squall

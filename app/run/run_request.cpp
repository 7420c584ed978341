#include "app/run/run_request.hpp"

#include <algorithm>
#include <stdexcept>

#include "app/cluster/environment.hpp"
#include "io/text/duration.hpp"
#include "solver/errors.hpp"

namespace squall {

WallBudget::WallBudget(const std::string& max_wall, Log& log) {
  if (!max_wall.empty()) {
    try {
      seconds_ = parse_duration(max_wall);
    } catch (const InputError& error) {
      throw InputError(std::string("--max-wall: ") + error.what());
    }
    return;
  }
  try {
    if (const auto left = seconds_left_in_job()) {
      constexpr double for_the_script = 15;  // to requeue itself
      seconds_ = used_.seconds() + std::max(*left - for_the_script, *left / 2);
      log.info("the Slurm job ends in " + format_duration(*left));
    }
  } catch (const std::runtime_error& error) {
    log.warn(std::string(error.what()) + "; give --max-wall to stop before it does");
  }
}

bool WallBudget::is_spent(double seconds_to_stop) const {
  return used_.seconds() + std::min(seconds_to_stop, seconds_ / 2) >= seconds_;
}

}  // namespace squall

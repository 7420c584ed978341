// A sweep, from its request to its table.
#pragma once

#include <string>

#include "app/cli/exit_code.hpp"
#include "app/cli/log.hpp"
#include "app/sweep/sweep_request.hpp"

namespace squall {

// `device` is the text of --device, and `workers` the most cases at once, or 0 to choose. Bad input
// is thrown before anything is written; the failure of a case is only logged and put on record.
ExitCode run_sweep(const SweepRequest& request, const std::string& device, int workers, Log& log);

}  // namespace squall

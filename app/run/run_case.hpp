// One run, from its request to its folder of results.
#pragma once

#include <functional>

#include "app/cli/log.hpp"
#include "app/run/run_request.hpp"
#include "io/folder/records.hpp"
#include "io/restart/checkpoint.hpp"
#include "io/restart/earlier_flow.hpp"
#include "kernels/core/device.hpp"

namespace squall {

// Returns when the run has finished or stopped. Any other end is thrown, after it has been put on
// record in the folder; bad input is found before anything is written. Threads may run cases side
// by side, each with a device and a log of its own. All ranks make the same call; the leader gets
// the whole summary.
Summary run_case(const RunRequest& request, Device& device, Log& log, Ranks& ranks = alone());

// The case at its start, or at `checkpoint` unless that is null. If it starts from initial.from,
// `on_source` is shown that flow.
std::unique_ptr<Simulation> begin_simulation(
    const Case& setup, const Checkpoint* checkpoint, Device& device, Log& log, Ranks& ranks,
    const std::function<void(const EarlierFlow&)>& on_source = {});

}  // namespace squall

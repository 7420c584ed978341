// Requests to stop, from the scheduler or the keyboard. This flag is the program's only global.
#pragma once

#include <string_view>

namespace squall {

// From now on SIGUSR1, SIGTERM and SIGINT only set the flag, however often they come: at a time
// limit Slurm sends two. A closed pipe or a file size limit no longer kills the process either.
void catch_stop_signals();

// The name of the first one caught; empty if none.
std::string_view caught_signal();

}  // namespace squall

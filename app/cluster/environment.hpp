// What the scheduler, the launcher and the keyboard tell a job: variables and signals.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace squall {

// None unless `text` is digits alone.
std::optional<std::int64_t> whole_number(std::string_view text);

// Empty if the environment variable is not set.
std::string variable(const char* name);

// None unless the environment variable is set to digits alone.
std::optional<std::int64_t> number_in(const char* name);

// The variable that says this job has a GPU, as NAME=VALUE.
std::optional<std::string> gpu_grant();

// The variable that says which of a node's GPUs this process sees, as NAME=VALUE.
std::optional<std::string> gpu_mask();

// Whether messages go from GPU to GPU: if the build has NCCL, unless SQUALL_GPU_DIRECT is 0. Throws
// InputError for any value but 0 and 1.
bool wants_links();

bool job_was_requeued();

// Until the time limit of the Slurm job; none outside a job, or if it has no limit. Throws if Slurm
// does not tell.
std::optional<double> seconds_left_in_job();

// From now on SIGUSR1, SIGTERM and SIGINT only set a flag, the program's one global, however
// often they come: at a time limit Slurm sends two. A closed pipe or a file size limit no longer
// kills the process either.
void catch_stop_signals();

// The name of the first signal caught; empty if none.
std::string_view caught_signal();

}  // namespace squall

// A loop within a recorded step.
#pragma once

#include <functional>

#include "kernels/gpu/runtime.hpp"

namespace squall::gpu {

// The first version of CUDA whose graphs have loops.
inline constexpr int loops_since = 12040;

// As Device::repeat_while(), on a stream that is recording.
void record_loop(cudaStream_t stream, const int* flag, const std::function<void()>& body);

// In a graph, a kernel that starts early must follow kernels alone. This queues one that does not.
void bar_early_start(cudaStream_t stream);

}  // namespace squall::gpu

// The ranks that run these tests.
#pragma once

#include "solver/parallel/ranks.hpp"

namespace squall {

// With SQUALL_GPU_DIRECT=1, NCCL must carry the messages of their GPUs.
Ranks& world();

}  // namespace squall

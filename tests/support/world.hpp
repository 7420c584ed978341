// The ranks that run these tests.
#pragma once

#include "solver/parallel/ranks.hpp"

namespace squall {

// With SQUALL_GPU_DIRECT set, messages may lie in GPU memory.
Ranks& world();

}  // namespace squall

// The limits of a GPU that the shapes of kernels depend on. All cards have the same registers.
#pragma once

namespace squall::gpu {

struct Card {
  int multiprocessors;
  int shared_bytes;  // the most shared memory that a block may ask for
};

}  // namespace squall::gpu

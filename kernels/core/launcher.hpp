// Runs the simple kernels, which are functors over cells, on either device.
#pragma once

#include <cstddef>

#include "kernels/core/index.hpp"

namespace squall {

namespace gpu {
struct Context;
}

// A reduction on a GPU has at most this many blocks, each with an accumulator in device memory.
inline constexpr unsigned most_reduction_blocks = 2048;
inline constexpr std::size_t largest_accumulator = 128;  // bytes

// A kernel is called as kernel(cell) or kernel(cell, number of its box in the region).
//
// A reduction names an Accumulator, which has merge(), and its region(). It is called as
// reduction(cell, box, accumulator). Accumulators are merged in an order that is the same in every
// run, so sums repeat bit for bit.
//
// Both must be listed in the kernels.cpp of their folder, which compiles them for both devices.
class Launcher {
 public:
  template <class Kernel>
  void for_each(const Region& region, const Kernel& kernel) const;

  // Waits for the device.
  template <class Reduction>
  [[nodiscard]] Reduction::Accumulator reduce(const Reduction& reduction) const;
  // Leaves the result in device memory, and does not wait.
  template <class Reduction>
  void reduce_into(Reduction::Accumulator* result, const Reduction& reduction) const;

 protected:
  const gpu::Context* gpu_ = nullptr;  // null on the CPU
};

}  // namespace squall

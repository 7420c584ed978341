// The macros with which a folder's kernels.cpp lists its kernels. The build compiles that file
// twice: as C++ for the Launcher and the CPU's loops, and as CUDA for the GPU's launches.
#pragma once

#include "kernels/core/launcher.hpp"

namespace squall::gpu {

template <class Kernel>
void for_each(const Context& context, const Region& region, const Kernel& kernel);
template <class Reduction>
void reduce(const Context& context, const Reduction& reduction,
            typename Reduction::Accumulator* result, bool is_on_host);

}  // namespace squall::gpu

#ifdef __CUDACC__

#include "kernels/gpu/launcher.cuh"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SQUALL_KERNEL(...) \
  template void gpu::for_each(const gpu::Context&, const Region&, const __VA_ARGS__&)
#define SQUALL_REDUCTION(...)                                                                   \
  template void gpu::reduce(const gpu::Context&, const __VA_ARGS__&, __VA_ARGS__::Accumulator*, \
                            bool)

#else

#include "kernels/cpu/loops.hpp"

namespace squall {

template <class Kernel>
void Launcher::for_each(const Region& region, const Kernel& kernel) const {
  if constexpr (SQUALL_CUDA) {
    if (gpu_ != nullptr) return gpu::for_each(*gpu_, region, kernel);
  }
  cpu::for_each(region, kernel);
}

template <class Reduction>
Reduction::Accumulator Launcher::reduce(const Reduction& reduction) const {
  if constexpr (SQUALL_CUDA) {
    if (typename Reduction::Accumulator result{}; gpu_ != nullptr) {
      gpu::reduce(*gpu_, reduction, &result, true);
      return result;
    }
  }
  return cpu::reduce(reduction);
}

template <class Reduction>
void Launcher::reduce_into(Reduction::Accumulator* result, const Reduction& reduction) const {
  if constexpr (SQUALL_CUDA) {
    if (gpu_ != nullptr) return gpu::reduce(*gpu_, reduction, result, false);
  }
  *result = cpu::reduce(reduction);
}

}  // namespace squall

#define SQUALL_KERNEL(...) template void Launcher::for_each(const Region&, const __VA_ARGS__&) const
#define SQUALL_REDUCTION(...)                                                   \
  template __VA_ARGS__::Accumulator Launcher::reduce(const __VA_ARGS__&) const; \
  template void Launcher::reduce_into(__VA_ARGS__::Accumulator*, const __VA_ARGS__&) const

#endif

// For a template whose first parameter is the precision, followed by any other arguments.
#define SQUALL_KERNELS(Name, ...)                        \
  SQUALL_KERNEL(Name<float __VA_OPT__(, ) __VA_ARGS__>); \
  SQUALL_KERNEL(Name<double __VA_OPT__(, ) __VA_ARGS__>)
#define SQUALL_REDUCTIONS(Name, ...)                        \
  SQUALL_REDUCTION(Name<float __VA_OPT__(, ) __VA_ARGS__>); \
  SQUALL_REDUCTION(Name<double __VA_OPT__(, ) __VA_ARGS__>)
// NOLINTEND(bugprone-macro-parentheses)

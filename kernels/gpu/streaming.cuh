// Cache hints, for memory that a kernel passes over once.
#pragma once

#include "kernels/core/portable.hpp"

namespace squall::gpu {

SQUALL_INLINE void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

template <class Real>
SQUALL_INLINE Real load_once(const Real* address) {
#ifdef __CUDA_ARCH__
  return __ldcs(address);
#else
  return *address;
#endif
}

template <class Real>
SQUALL_INLINE void store_once(Real* address, Real value) {
#ifdef __CUDA_ARCH__
  __stcs(address, value);
#else
  *address = value;
#endif
}

}  // namespace squall::gpu

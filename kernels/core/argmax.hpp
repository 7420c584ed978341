// The largest of many magnitudes and the label of its cell, packed into one integer.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#include "kernels/core/portable.hpp"

namespace squall {

// The bits of |value| as a float. They sort as the values do, with NaN above infinity, so an
// integer maximum lets NaN through and is the same in any order.
template <class Real>
SQUALL_INLINE std::uint32_t magnitude_bits(Real value) {
  const auto rounded = static_cast<float>(value);
  std::uint32_t bits = 0;
  std::memcpy(&bits, &rounded, sizeof bits);
  return bits & 0x7fffffffU;
}

struct ArgMax {
  unsigned long long key = 0;  // the type of CUDA's 64-bit atomics

  static SQUALL_INLINE ArgMax of(std::uint32_t magnitude, std::uint32_t label) {
    return {std::uint64_t{magnitude} << 32U | label};
  }

  [[nodiscard]] SQUALL_INLINE std::uint32_t magnitude() const {
    return static_cast<std::uint32_t>(key >> 32U);
  }
  [[nodiscard]] SQUALL_INLINE double value() const {
    const std::uint32_t bits = magnitude();
    float number = 0;
    std::memcpy(&number, &bits, sizeof bits);
    return number;
  }
  [[nodiscard]] SQUALL_INLINE std::uint32_t label() const {
    return static_cast<std::uint32_t>(key);
  }

  SQUALL_INLINE void merge(ArgMax other) { key = other.key > key ? other.key : key; }

  // Atomic, for an ArgMax that several threads update at once.
  SQUALL_INLINE void merge_shared(ArgMax other) {
#ifdef __CUDA_ARCH__
    if (other.key > __ldcg(&key)) atomicMax(&key, other.key);
#else
    const std::atomic_ref shared(key);
    auto seen = shared.load(std::memory_order_relaxed);
    while (seen < other.key && !shared.compare_exchange_weak(seen, other.key)) {
    }
#endif
  }
};

}  // namespace squall

// One byte for each cell, which tells how immersed bodies cover it.
#pragma once

#include <cstdint>

#include "kernels/core/portable.hpp"

namespace squall {

// Laid out like a field, with ghosts. Bit d is set if the lower face along axis d is blocked.
struct Mask {
  static constexpr unsigned inert = 8;  // the cell is no part of the fluid
  static constexpr unsigned solid_centre = 16;

  const std::uint8_t* bits = nullptr;  // null if there are no bodies

  static SQUALL_INLINE constexpr unsigned face(int d) { return 1U << static_cast<unsigned>(d); }

  [[nodiscard]] SQUALL_INLINE bool has(unsigned bit, std::int64_t at) const {
    return bits != nullptr && (bits[at] & bit) != 0;
  }
  [[nodiscard]] SQUALL_INLINE bool blocks(int d, std::int64_t at) const { return has(face(d), at); }
};

}  // namespace squall

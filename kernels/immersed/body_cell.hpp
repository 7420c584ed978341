// A cell in or beside a body.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "kernels/core/index.hpp"

namespace squall {

// Four points belong to a cell: its lower faces, by axis, and then its centre.
inline constexpr int centre_point = 3;

struct BodyCell {
  static constexpr float solid = std::numeric_limits<float>::infinity();

  Index cell{};  // in the slab

  // A solid point has `solid`. A fluid point has the sum, over its neighbours of the same kind that
  // are solid, of (1/s - 1/h) / l, where s is the distance to the surface along that link, h the
  // link's length and l the length of the point's control volume along it. Diffusivity times this
  // is what the Laplacian lacks when it finds the wall's value at the neighbour, not at the wall
  // (Luchini and others, arXiv:2506.14328). A face on a closed end of the domain has 0. At a smooth
  // wall, a face has the like for the mean over it: see solver/immersed/face_state.hpp.
  std::array<float, 4> wall_coefficient{};
  std::array<std::uint16_t, 4>
      body{};  // that holds the point, or adds most to its wall_coefficient

  // The true area of the surface that this cell's solid faces stand for; 0 if the cell is dry.
  float area = 0;
  std::uint16_t area_body = 0;  // whose they are; of a dry cell too

  // Bit 2 d + side: that face is solid. Faces on the domain's ends count too.
  std::uint8_t blocked = 0;
  // A cell is dry if each face is solid or on a wall or slip end, and at least one is solid. Bit d
  // tells whether the cell below along axis d is dry, and bit centre_point whether this one is.
  std::uint8_t dry = 0;
  // Bit d: the middle of the lower face along axis d is in a body, though part of it may be open.
  std::uint8_t inside = 0;

  [[nodiscard]] SQUALL_INLINE bool is_solid(int point) const {
    return wall_coefficient[point] == solid;
  }
  [[nodiscard]] SQUALL_INLINE bool is_blocked(int d, int side) const {
    return (blocked >> (2 * d + side) & 1) != 0;
  }
  [[nodiscard]] SQUALL_INLINE bool is_inside(int d) const { return (inside >> d & 1) != 0; }
  [[nodiscard]] SQUALL_INLINE bool is_dry(int which) const { return (dry >> which & 1) != 0; }
};

}  // namespace squall

// The immersed-boundary data of one cell in or beside a body.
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

  // The wall coefficient K of each point. It is `solid` inside a body, and 0 on a boundary face of
  // the domain. At a fluid point, summed over the solid neighbours in its Laplacian,
  //     K = sum (1/s - 1/h) / l,
  // where s is the distance to the surface along that grid line, h the distance to the neighbour
  // and l the length of the point's control volume. The term -nu K (u - u_wall) moves the wall
  // value from the neighbour to the true surface (Luchini and others, arXiv:2506.14328). At a
  // smooth wall, K of a face is that for the mean over the face: see
  // solver/immersed/face_state.hpp.
  std::array<float, 4> wall_coefficient{};
  std::array<std::uint16_t, 4>
      body{};  // the body that contains the point, or adds most to its wall coefficient

  // The true area of the surface that this cell's solid faces stand for; 0 if the cell is dry.
  float area = 0;
  std::uint16_t area_body = 0;  // the body that owns those faces; set for a dry cell too

  // Bit 2 d + side is set if that face is solid. Boundary faces of the domain count too.
  std::uint8_t blocked = 0;
  // A cell is dry if each face is solid or on a wall or slip boundary, and at least one is solid.
  // Bit d is set if the cell below along axis d is dry, and bit centre_point if this one is.
  std::uint8_t dry = 0;
  // Bit d: the centre of the lower face along axis d is in a body, though part of it may be fluid.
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

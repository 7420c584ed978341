// The geometry of the stage kernel. A block owns a tile of a plane and marches along the slab axis
// through a ring of shared-memory planes with halos.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/gpu/card.hpp"
#include "kernels/momentum/centre_stencil.hpp"

namespace squall::gpu {

inline constexpr int longest_march = 64;
inline constexpr int shared_bytes_of_oldest_card = 64 << 10;

template <class Real, int Width, int Height, int RowsPerThread, int BlocksPerMultiprocessor,
          ExtraField Field = ExtraField::nothing, int Radius = 1>
struct Tile {
  static constexpr int radius = Radius;  // of the stencil
  static constexpr int width = Width;
  static constexpr int height = Height;
  static constexpr int rows_per_thread = RowsPerThread;
  static constexpr int resident_blocks = BlocksPerMultiprocessor;
  static constexpr bool is_2d = Height == 1;
  static constexpr int dimensions = is_2d ? 2 : 3;
  static constexpr ExtraField extra = Field;
  static constexpr int component_step = is_2d ? 2 : 1;
  static constexpr int threads = Width * Height / RowsPerThread;

  // Copies are 16 bytes, so the halo along a row is of whole copies. Below the tile the halo is one
  // cell wider than the radius, as projecting a face takes the potential before it. A scalar's
  // limiter reaches two rows to either side.
  static constexpr int copy_length = 16 / sizeof(Real);
  static constexpr int reach = Field == ExtraField::scalar ? 2 : Radius;
  static constexpr int columns_below = round_up(Radius + 1, copy_length);
  static constexpr int rows_below = is_2d ? 0 : Radius + 1;
  static constexpr int rows_above = is_2d ? 0 : reach;
  static constexpr int pitch = columns_below + Width + copy_length;
  static constexpr int plane_size = pitch * (rows_below + Height + rows_above);
  static constexpr int copies = plane_size / copy_length;

  // In a slot of the ring, component c is a plane from start(c) on, of which it holds only the part
  // that a stencil reads. The other field counts as component 3.
  static constexpr int first_read = is_2d ? 0 : pitch;
  static constexpr int read_size = pitch * (is_2d ? 1 : Height + 2 * Radius);
  static constexpr int slot_size = dimensions * read_size +
                                   (Field == ExtraField::eddy_viscosity ? read_size : 0) +
                                   (Field == ExtraField::scalar ? plane_size : 0);
  static SQUALL_INLINE constexpr int start(int c) {
    const bool is_whole = c == 3 && Field == ExtraField::scalar;
    return (is_2d ? c / 2 : c) * read_size - (is_whole ? 0 : first_read);
  }

  // The stencil reads 2 Radius + 1 planes of the velocity while the next arrives; the projection,
  // two of the potential.
  static constexpr int velocity_slots = 2 * Radius + 2;
  static constexpr int potential_slots = 3;
  static constexpr int face_size = (Width + 1) * (Height + 1);  // new faces, for the divergence
  static constexpr int faces_size = (dimensions - 1) * face_size;
  static constexpr int ring_size = potential_slots * plane_size + velocity_slots * slot_size;

  // A block's shared memory.
  struct Shared {
    alignas(16) std::array<Real, ring_size> ring;
    std::array<Spacing<Real>, longest_march + 2 * Radius> along_march;  // from the first plane read
    std::array<Real, 3> bulk;
    std::array<Real, faces_size> faces;
  };
  static constexpr int shared_bytes = sizeof(Shared);

  // Of cell (i, j) of the tile, in a plane.
  static SQUALL_INLINE constexpr int place(int i, int j) {
    return columns_below + i + (rows_below + j) * pitch;
  }
  // The first cell of the nth copy.
  static SQUALL_INLINE constexpr Index copied_cell(int n) {
    return {n * copy_length % pitch - columns_below, n * copy_length / pitch - rows_below, 0};
  }

  // The cells around the tile that the stencil reads: those beside its rows, then whole rows.
  static constexpr int beside_rows = 2 * Radius * Height;
  static constexpr int halo_cells = beside_rows + (is_2d ? 0 : 2 * Radius * (Width + 2 * Radius));
  static SQUALL_INLINE constexpr Index halo_cell(int n) {
    const auto outside = [](int layer, int size) {
      return layer - Radius + (layer < Radius ? 0 : size);
    };
    if (n < beside_rows) return {outside(n % (2 * Radius), Width), n / (2 * Radius), 0};
    constexpr int row = Width + 2 * Radius;
    return {(n - beside_rows) % row - Radius, outside((n - beside_rows) / row, Height), 0};
  }
  static_assert(halo_cells <= threads);
};

template <class Real>
using Tile2d = Tile<Real, 128, 1, 1, 4>;
template <class Real>
using WideTile = Tile<Real, 256, 1, 1, 3>;
// Fits the 64 KiB of the oldest cards, and gives a small mesh enough blocks.
template <class Real, ExtraField Field = ExtraField::nothing>
using SmallTile = Tile<Real, 32, 8, 1, 2, Field>;
template <class Real>
using LargeTile = Tile<Real, 64, 8, 2, sizeof(Real) == 4 ? 3 : 2>;

// For a stencil of radius 2. In double precision its terms overflow the 128 registers that two
// blocks would leave a thread, so a block has its multiprocessor to itself. With two rows a thread,
// these share their loads. The narrow tile fits the oldest cards.
template <class Real>
using Radius2Tile2d = Tile<Real, 128, 1, 1, 4, ExtraField::nothing, 2>;
template <class Real, int Blocks = sizeof(Real) == 4 ? 2 : 1>
using Radius2Tile = Tile<Real, 32, 8, 1, Blocks, ExtraField::nothing, 2>;
template <class Real>
using TallRadius2Tile = Tile<Real, 32, 16, 2, sizeof(Real) == 4 ? 2 : 1, ExtraField::nothing, 2>;
template <class Real>
using NarrowRadius2Tile = Tile<Real, 16, 8, 1, 2, ExtraField::nothing, 2>;
// Damping alone needs some 170 registers, or with an eddy viscosity all that a thread can have.
template <class Real>
using DampedTile = Tile<Real, 16, 8, 1, sizeof(Real) == 4 ? 4 : 3, ExtraField::nothing, 2>;
template <class Real>
using DampedEddyTile =
    Tile<Real, 16, 16, 1, sizeof(Real) == 4 ? 2 : 1, ExtraField::eddy_viscosity, 2>;

// How many blocks a multiprocessor holds, up to those for which the registers are rationed.
template <class Shape>
constexpr int resident_blocks(int shared_bytes) {
  constexpr int for_reductions = 768;
  constexpr int for_driver = 1024;  // of each block, besides what that may ask for
  return std::min(Shape::resident_blocks, (shared_bytes + for_driver) /
                                              (Shape::shared_bytes + for_reductions + for_driver));
}

template <class Shape>
constexpr bool fits(int shared_bytes) {
  return resident_blocks<Shape>(shared_bytes) > 0;
}

template <class Real>
bool suits_wide_tiles(const Grid<Real>& grid, int multiprocessors) {
  const int overhang = round_up(grid.cells(0), WideTile<Real>::width) - grid.cells(0);
  return volume(grid.layout.cells) >= std::int64_t{3800} * multiprocessors &&
         overhang < grid.cells(0) / 8;
}

// A block that is alone on its multiprocessor leaves that idle at each barrier, so a card with less
// shared memory takes small tiles.
template <class Real>
bool suits_large_tiles(const Grid<Real>& grid, const Card& card) {
  const bool overhangs = grid.cells(0) % LargeTile<Real>::width != 0;
  const std::int64_t enough_cells = std::int64_t{overhangs ? 15'000 : 1900} * card.multiprocessors;
  return grid.has_uniform_planes() && volume(grid.layout.cells) >= enough_cells &&
         grid.cells(0) > SmallTile<Real>::width &&
         resident_blocks<LargeTile<Real>>(card.shared_bytes) > 1;
}

// Whether a tile takes the halo of a periodic row from the row's other end, not from the ghosts.
template <class Real>
SQUALL_INLINE bool tiles_wrap_rows(const Grid<Real>& grid) {
  return grid.axis[0].edge[0] == Edge::wrap && grid.cells(0) % SmallTile<Real>::copy_length == 0;
}

// How a slab is cut into marches. The planes at its two ends may be cut off as rims. These are then
// the first two layers of marches, and can be sent to other ranks while the rest are computed.
struct Marches {
  Index extent;  // of each: the tile's width and height, and a number of planes
  Index count;
  int rim = 0;               // the planes of each
  int upper_rim = 0;         // its first plane, or else the number of planes
  unsigned first_block = 0;  // of a launch

  [[nodiscard]] unsigned blocks() const { return static_cast<unsigned>(volume(count)); }
  [[nodiscard]] SQUALL_INLINE int rims() const { return rim > 0 ? 2 : 0; }
  [[nodiscard]] SQUALL_INLINE int first_plane(int layer) const {
    return layer < rims() ? layer * upper_rim : rim + (layer - rims()) * extent[2];
  }
  [[nodiscard]] SQUALL_INLINE int end_plane(int first) const {
    return first < rim || first == upper_rim ? first + rim : std::min(first + extent[2], upper_rim);
  }
  // Of a plane after the first.
  [[nodiscard]] SQUALL_INLINE bool starts_at(int plane) const {
    return plane == upper_rim || (plane >= rim && plane < upper_rim &&
                                  static_cast<unsigned>(plane - rim) % extent[2] == 0);
  }
  [[nodiscard]] SQUALL_INLINE Index corner(unsigned block) const {
    const Index place = unflatten(first_block + block, count);
    return {place[0] * extent[0], place[1] * extent[1], first_plane(place[2])};
  }

  // Blocks run in waves, and each march first loads a few planes that it does not compute. This
  // takes the length that ends soonest; but not so long that neighbours drift apart and miss each
  // other's halos in the cache.
  template <class Shape>
  static Marches of(Index cells, const Card& card, bool wants_rims = false) {
    const int rim = wants_rims && cells[2] > 4 * Shape::radius ? Shape::radius : 0;
    cells[2] -= 2 * rim;
    const auto cut = [&](int planes) {
      return Marches{{Shape::width, Shape::height, planes},
                     {divide_up(cells[0], Shape::width), divide_up(cells[1], Shape::height),
                      divide_up(cells[2], planes)},
                     rim,
                     rim + cells[2]};
    };
    const int multiprocessors = card.multiprocessors;
    const std::int64_t resident =
        std::int64_t{multiprocessors} * std::max(1, resident_blocks<Shape>(card.shared_bytes));
    const auto duration = [&](int planes) {
      const std::int64_t blocks = volume(cut(planes).count);
      // A block that has its multiprocessor to itself is faster.
      const double time_per_plane = blocks <= multiprocessors ? 0.62 : 1;
      return static_cast<double>(divide_up(blocks, resident)) * (planes + 2 * Shape::radius + 1) *
             time_per_plane;
    };
    int best = 1;
    for (int planes = 2; planes <= std::min(cells[2], longest_march); ++planes) {
      if (duration(planes) < duration(best)) best = planes;
    }
    Marches chosen = cut(best);
    chosen.count[2] += chosen.rims();
    return chosen;
  }
};

// The most blocks that any shape of tile makes of a slab.
template <class Real>
unsigned most_marches(const Index& cells, const Card& card) {
  const auto most = [&]<class... Shapes>(Shapes...) {
    return std::max({Marches::of<Shapes>(cells, card).blocks()...,
                     Marches::of<Shapes>(cells, card, true).blocks()...});
  };
  return most(Tile2d<Real>{}, WideTile<Real>{}, SmallTile<Real>{},
              SmallTile<Real, ExtraField::eddy_viscosity>{}, SmallTile<Real, ExtraField::scalar>{},
              LargeTile<Real>{}, Radius2Tile2d<Real>{}, Radius2Tile<Real>{}, Radius2Tile<Real, 2>{},
              TallRadius2Tile<Real>{}, NarrowRadius2Tile<Real>{}, DampedTile<Real>{},
              DampedEddyTile<Real>{});
}

}  // namespace squall::gpu

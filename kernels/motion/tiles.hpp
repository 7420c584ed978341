// Tiles of 64 cells, by which the work on moving bodies keeps to their surroundings, and the lists
// of the band and of the dry cells, which are made anew from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/immersed/band.hpp"

namespace squall {

// Of the two lists.
struct ListCounts {
  int band = 0;
  int dry = 0;

  SQUALL_INLINE void merge(const ListCounts& other) {
    band += other.band;
    dry += other.dry;
  }
};

enum class Listed : std::uint8_t { nowhere, at_fixed_body, at_moving_body, dry };

// They cover the slab and its ghosts. A launch has a row for each tile.
struct Tiles {
  static constexpr int cells = 64;

  Index bits{};            // log2 of a tile's size
  Index count{};           // by axis
  int* lengths = nullptr;  // by tile: all its cells if it is to be renewed, else 0
  // By tile and cell:
  Listed* listed = nullptr;
  std::uint8_t* places = nullptr;  // among the tile's own cells of that list
  // By tile:
  ListCounts* counts = nullptr;
  const ListCounts* starts = nullptr;

  [[nodiscard]] Region each() const { return List{volume(count)}.region(); }
  [[nodiscard]] Region cells_to_renew() const {
    Region rows(Box{.high = {cells, 1, static_cast<int>(volume(count))}});
    rows.lengths = lengths;
    return rows;
  }

  // The first along each axis of the flow holds the lower ghosts.
  [[nodiscard]] SQUALL_INLINE Index cell(int tile, int n) const {
    Index at = unflatten(tile, count);
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      const int size = 1 << bits[d];
      at[d] = (bits[d] > 0 ? at[d] - 1 : 0) * size + (n & (size - 1));
      n >>= bits[d];
    }
    return at;
  }
  [[nodiscard]] SQUALL_INLINE Index cell(const Index& launched) const {
    return cell(launched[2], launched[0]);
  }

  // The place of one of the slab's cells in the band, or -1.
  [[nodiscard]] SQUALL_INLINE std::int64_t in_band(const Index& at) const {
    std::int64_t tile = 0;
    int n = 0;
    SQUALL_UNROLL
    for (int d = 2; d >= 0; --d) {
      tile = tile * count[d] + (bits[d] > 0 ? (at[d] >> bits[d]) + 1 : 0);
      n = n << bits[d] | (at[d] & ((1 << bits[d]) - 1));
    }
    const Listed list = listed[tile * cells + n];
    if (list == Listed::nowhere || list == Listed::dry) return -1;
    return starts[tile].band + places[tile * cells + n];
  }
};

// Launch over Tiles::each().
struct CountTileCells {
  Tiles tiles;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const std::int64_t tile = List::item(launched);
    if (tiles.lengths[tile] == 0) return;
    ListCounts sum;
    for (std::int64_t n = tile * Tiles::cells; n < (tile + 1) * Tiles::cells; ++n) {
      if (tiles.listed[n] == Listed::nowhere) continue;
      tiles.places[n] =
          static_cast<std::uint8_t>(tiles.listed[n] == Listed::dry ? sum.dry++ : sum.band++);
    }
    tiles.counts[tile] = sum;
  }
};

// One level of a prefix sum. On the way up it adds each group of counts; on the way down it gives
// each count its start, from that of its group. Launch over a List of the groups.
struct SumCounts {
  static constexpr int group_size = 16;

  const ListCounts* counts;
  std::int64_t size;
  ListCounts* of_groups;  // their counts on the way up, and their starts on the way down
  ListCounts* starts;     // null on the way up

  SQUALL_INLINE void operator()(const Index& launched) const {
    const std::int64_t group = List::item(launched);
    ListCounts sum = starts == nullptr ? ListCounts{} : of_groups[group];
    for (std::int64_t n = group * group_size; n < std::min((group + 1) * group_size, size); ++n) {
      if (starts != nullptr) starts[n] = sum;
      sum.merge(counts[n]);
    }
    if (starts == nullptr) of_groups[group] = sum;
  }
};

// Fills Band::row_lengths. Launch over a List of its entries.
struct MeasureLists {
  const ListCounts* total;
  int band_rows;
  int* lengths;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const auto row = static_cast<int>(List::item(launched));
    const int left = row < 3 * band_rows ? total->band - row % band_rows * List::row_length
                                         : total->dry - (row - 3 * band_rows) * List::row_length;
    lengths[row] = std::clamp(left, 0, +List::row_length);
  }
};

// Writes the cells' indices to the lists, as far as these have room. Launch over Tiles::each().
struct ListTileCells {
  Tiles tiles;
  ListCounts room;
  BandCell* band;
  DryCell* dry;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const auto tile = static_cast<int>(List::item(launched));
    if (tiles.counts[tile].band + tiles.counts[tile].dry == 0) return;
    ListCounts next = tiles.starts[tile];
    for (int n = 0; n < Tiles::cells; ++n) {
      const Listed list = tiles.listed[std::int64_t{tile} * Tiles::cells + n];
      if (list == Listed::dry) {
        if (next.dry < room.dry) dry[next.dry++].cell = tiles.cell(tile, n);
      } else if (list != Listed::nowhere && next.band < room.band) {
        band[next.band++].cell = tiles.cell(tile, n);
      }
    }
  }
};

}  // namespace squall

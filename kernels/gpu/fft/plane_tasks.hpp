// How the transforms of a slab's planes are shared among thread blocks. A block takes a few pairs
// of rows, or of columns. A plane's columns are transformed only `lag` planes after its rows, while
// the plane is still in the cache, so both axes together cost one pass over memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/linear/transform.hpp"

namespace squall::gpu {

inline constexpr int plane_threads = 256;  // at most, in a block

// A block's share of the lines along one axis.
struct LineGroup {
  int pairs = 0;
  int threads = 0;
  int pitch = 0;  // between pairs in shared memory, in complex numbers
};

struct PlaneTask {
  int axis;
  unsigned plane;
  unsigned number;  // within the plane
};

struct PlaneTasks {
  int rows;  // of a plane; with one axis, all rows count as one plane
  unsigned planes;
  std::array<unsigned, 2> count{};  // blocks for each plane, by axis
  unsigned lag = 1;
  int threads = 0;
  int shared_bytes = 0;

  PlaneTasks(const RealModesPlan& plan, const std::array<LineGroup, 2>& groups, int value_bytes)
      : rows(plan.lines(0)), planes(plan.both_axes ? plan.cells[2] : 1) {
    for (int axis = 0; axis < plan.axes(); ++axis) {
      const LineGroup& group = groups[axis];
      count[axis] = divide_up(plan.lines(axis), 2 * group.pairs);
      threads = std::max(threads, group.threads);
      shared_bytes = std::max(shared_bytes, group.pairs * group.pitch * 2 * value_bytes);
    }
    // Long enough for the rows to finish before their columns start, and well within the L2 cache.
    constexpr std::int64_t lag_bytes = 10 << 20;
    const auto plane_bytes = std::int64_t{value_bytes} * plan.cells[0] * rows;
    lag = static_cast<unsigned>(std::clamp<std::int64_t>(lag_bytes / plane_bytes, 1, planes));
    if (is_block_a_plane()) lag = planes;
  }

  // Whether one block transforms a whole plane: first its rows, then its columns.
  [[nodiscard]] SQUALL_INLINE bool is_block_a_plane() const {
    return count[0] == 1 && count[1] == 1;
  }
  [[nodiscard]] SQUALL_INLINE unsigned per_plane() const { return count[0] + count[1]; }
  [[nodiscard]] unsigned blocks() const { return planes * (is_block_a_plane() ? 1 : per_plane()); }

  // A block depends only on blocks before it.
  [[nodiscard]] SQUALL_INLINE PlaneTask task(unsigned block) const {
    if (block < lag * count[0]) return {0, block / count[0], block % count[0]};
    block -= lag * count[0];
    if (const unsigned plane = block / per_plane(); plane + lag < planes) {
      const unsigned n = block % per_plane();
      return n < count[0] ? PlaneTask{0, plane + lag, n} : PlaneTask{1, plane, n - count[0]};
    }
    block -= (planes - lag) * per_plane();
    return {1, planes - lag + block / count[1], block % count[1]};
  }
};

}  // namespace squall::gpu

// How the GPU's tridiagonal solve is shared out. Each system is a column of the array. A thread
// takes a few rows of one column, and a block one partition of each of a few columns.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/linear/tridiagonal.hpp"

namespace squall {
template <class Real>
struct SolveDiffusion;
}

namespace squall::gpu {

struct Queue;

template <class Real>
void solve_lines(const Queue& queue, const TridiagonalSystems<Real>& lines, TridiagonalPass pass);
template <class Real>
void solve_diffusion(const Queue& queue, const SolveDiffusion<Real>& lines, bool adds_diffusion);

inline constexpr int line_threads = 512;  // at most, in a block

template <class Real, int RowsPerThread>
struct LineBlock {
  // A thread double-buffers its rows, with one value more so that threads start in different banks.
  static constexpr int inbox_size = 2 * RowsPerThread + 1;
  static constexpr int bytes_per_thread = sizeof(Segment<Real>) + (2 + inbox_size) * sizeof(Real);

  int coefficient_bytes;
  int segments;  // threads along a column
  int columns;

  // Rows lie far apart in memory, so a block reads each in one run of 128 bytes where it can.
  constexpr LineBlock(int rows, int most_bytes, int most_columns = line_threads)
      : coefficient_bytes(2 * rows * static_cast<int>(sizeof(Real))),
        segments(divide_up(rows, RowsPerThread)),
        columns(std::min({std::max<int>(128 / sizeof(Real), columns_for(128)),
                          columns_for(line_threads), most_columns,
                          columns_for((most_bytes - coefficient_bytes) / bytes_per_thread)})) {}

  [[nodiscard]] constexpr int threads() const { return segments * columns; }
  [[nodiscard]] constexpr int shared_bytes() const {
    return threads() * bytes_per_thread + coefficient_bytes;
  }

 private:
  [[nodiscard]] constexpr int columns_for(int threads) const {
    return static_cast<int>(std::bit_floor(static_cast<unsigned>(threads / segments)));
  }
};

}  // namespace squall::gpu

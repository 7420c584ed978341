// The pressure's line solves.
#pragma once

#include <algorithm>

#include "kernels/cpu/tridiagonal.hpp"

namespace squall::cpu {

template <class Real>
struct PressureBundle {
  static constexpr bool alike = false;

  const TridiagonalSystems<Real> lines;
  int first;
  int width;
  int rows = lines.rows;

  SQUALL_INLINE void prepare(int k) const {
    if (k + rows_ahead < rows) prefetch(&value(k + rows_ahead, 0), width);
  }
  [[nodiscard]] SQUALL_INLINE Segment<Real> first_row(int n) const { return row(0, n); }
  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int k, int n) const {
    return lines.row(k, lines.eigenvalue[column(n)], value(k, n));
  }
  [[nodiscard]] SQUALL_INLINE Real& value(int k, int n) const {
    return lines.values[lines.at(k, first) + n];
  }
  [[nodiscard]] SQUALL_INLINE int column(int n) const { return first + n; }
};

// The lines must be in one piece.
template <class Real>
void solve_lines(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) {
  // Wide bundles read memory in long runs; narrow ones give few columns to more threads.
  const int width = lines.columns > 8192 ? wide_bundle : narrow_bundle;
#pragma omp parallel for schedule(static) if (lines.at(lines.rows, 0) > worth_threads)
  for (int first = 0; first < lines.columns; first += width) {
    solve_bundle(PressureBundle<Real>{lines, first, std::min(width, lines.columns - first)}, pass,
                 lines.pieces, lines.ends);
  }
}

}  // namespace squall::cpu

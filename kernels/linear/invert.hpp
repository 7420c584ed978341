// Inverts a small definite matrix in place, by Gauss-Jordan elimination, which then needs no
// pivoting. LAPACK's rounding depends on the processor, and this repeats bit for bit on any node.
#pragma once

#include "kernels/core/portable.hpp"

namespace squall {

// Of the first `order` rows and columns. One whose diagonal is 0 must be empty, and stays so.
template <class Rows>
SQUALL_INLINE void invert(Rows& matrix, int order) {
  for (int p = 0; p < order; ++p) {
    const double pivot = matrix[p][p];
    if (pivot == 0) continue;
    matrix[p][p] = 1;
    for (int n = 0; n < order; ++n) matrix[p][n] /= pivot;
    for (int row = 0; row < order; ++row) {
      if (row == p) continue;
      const double factor = matrix[row][p];
      matrix[row][p] = 0;
      for (int n = 0; n < order; ++n) matrix[row][n] -= factor * matrix[p][n];
    }
  }
}

}  // namespace squall

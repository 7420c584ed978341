#include "kernels/cpu/linear_algebra.hpp"

#include <cblas.h>
#include <lapacke.h>
#include <omp.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace squall::cpu {

std::unique_lock<std::mutex> claim_blas() {
  // OpenBLAS built on pthreads obeys the first call, and built on OpenMP the second.
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
  omp_set_num_threads(1);
  // Built without threads, OpenBLAS may give two callers the same work space. The build option
  // USE_LOCKING prevents that, but the library does not reliably tell whether it was set.
  static const bool is_thread_safe = openblas_get_parallel() != OPENBLAS_SEQUENTIAL;
  static std::mutex turn;
  return is_thread_safe ? std::unique_lock<std::mutex>() : std::unique_lock(turn);
}

Eigensystem cyclic_eigensystem(std::vector<double> diagonal, std::vector<double> link) {
  const std::size_t n = diagonal.size();
  const auto order = static_cast<lapack_int>(n);
  const bool tridiagonal = link.back() == 0;
  std::vector<double> matrix(n * n);
  for (std::size_t i = 0; i < n && !tridiagonal; ++i) {
    const std::size_t next = (i + 1) % n;
    matrix[i * n + i] += diagonal[i];
    matrix[i * n + next] += link[i];
    matrix[next * n + i] += link[i];
  }

  lapack_int status = 0;
#pragma omp parallel num_threads(1)
  {
    const auto claim = claim_blas();
    status = tridiagonal ? LAPACKE_dstevd(LAPACK_COL_MAJOR, 'V', order, diagonal.data(),
                                          link.data(), matrix.data(), order)
                         : LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', order, matrix.data(), order,
                                          diagonal.data());
  }
  if (status != 0) {
    throw std::runtime_error("LAPACK found no eigenvectors for an axis of " + std::to_string(n) +
                             " cells (status " + std::to_string(status) + ")");
  }
  return {std::move(diagonal), std::move(matrix)};
}

}  // namespace squall::cpu

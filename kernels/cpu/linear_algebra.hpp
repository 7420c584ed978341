// LAPACK and BLAS on the host, kept serial: threaded, they round differently for each thread count.
#pragma once

#include <mutex>
#include <vector>

namespace squall::cpu {

// Hold the returned lock during each call to BLAS or LAPACK. The call then stays on this thread,
// and waits for its turn if the library is not thread-safe. Call claim_blas() inside a parallel
// region: it sets OpenMP's thread count to 1, and that setting ends with the region.
[[nodiscard]] std::unique_lock<std::mutex> claim_blas();

struct Eigensystem {
  std::vector<double> values;   // ascending
  std::vector<double> vectors;  // orthonormal columns, column-major
};

// The eigensystem of the symmetric cyclic tridiagonal matrix with A[i][i] = diagonal[i] and A[i][(i
// + 1) % n] = link[i]. With a last link of zero, the matrix is plain tridiagonal.
Eigensystem cyclic_eigensystem(std::vector<double> diagonal, std::vector<double> link);

}  // namespace squall::cpu

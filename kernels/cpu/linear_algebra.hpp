// LAPACK and BLAS on the host, kept serial: threaded, they round differently for each thread count.
#pragma once

#include <mutex>
#include <vector>

namespace squall::cpu {

// Hold the result during each call to BLAS or LAPACK. The call then stays on this thread, and waits
// for its turn if the library is not thread-safe. Claim it inside a parallel region, which its
// effect on OpenMP does not outlast.
[[nodiscard]] std::unique_lock<std::mutex> claim_blas();

struct Eigensystem {
  std::vector<double> values;   // ascending
  std::vector<double> vectors;  // orthonormal columns, column-major
};

// Of the symmetric matrix with this diagonal, in which link[i] joins i to the next index around a
// ring; the last link may be zero.
Eigensystem ring_eigensystem(std::vector<double> diagonal, std::vector<double> link);

}  // namespace squall::cpu

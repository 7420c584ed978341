// The cosine transform of two real lines at once, as the real and imaginary parts of one Fourier
// transform. With Z that transform and a = w^k / sqrt(2), as in kernels/linear/cosine.hpp, the
// orthogonal coefficients are
//     C[k] = a Z[k] + conj(a) Z[n - k],    C[n - k] = i (a Z[k] - conj(a) Z[n - k]),
// while 0 and n / 2 stay as they are. Cells in Makhoul's order give the modes of an axis with
// physical boundaries. In their natural order they give waves of wavenumber k, shifted in phase,
// which are the modes of a periodic axis.
#pragma once

#include <cmath>
#include <vector>

#include "kernels/gpu/fft/small_dft.hpp"

namespace squall::gpu {

// Turns Z[k] and Z[n - k] into C[k] and C[n - k], in place. Backward does the inverse and swaps k
// with n - k, so that the forward FFT's passes undo the transform.
template <bool Backward, class Real>
SQUALL_INLINE void pair_modes(const Complex<Real>& a, Complex<Real>& own, Complex<Real>& mirror) {
  if constexpr (Backward) {
    const Complex<Real> sum = own.mixed(1, mirror, 1);
    mirror = own.mixed(-1, mirror, 1) * a.conjugate();
    own = sum * a;
  } else {
    const Complex<Real> p = own * a;
    const Complex<Real> q = mirror * a.conjugate();
    own = p + q;
    mirror = {q.im - p.im, p.re - q.re};
  }
}

// A table of twiddle factors, computed in double precision and then rounded.
template <class Real>
struct Factors : std::vector<Complex<Real>> {
  void add(const Complex<double>& z, double scale = 1) {
    this->push_back({static_cast<Real>(scale * z.re), static_cast<Real>(scale * z.im)});
  }
  // The factors of a pass over `points`, indexed by point within a butterfly and then by butterfly.
  void add_pass(int points, int butterflies) {
    for (int k = 0; k < points; ++k)
      add(root_of_unity(k / butterflies * (k % butterflies), points));
  }
  // a = w^k / sqrt(2), for each k.
  void add_pairing(int length) {
    for (int k = 0; k < length; ++k) add(root_of_unity(k, 4 * length), std::sqrt(0.5));
  }
};

}  // namespace squall::gpu

// A cosine transform through a real Fourier transform of the same length (Makhoul, IEEE Trans. ASSP
// 28, 1980). With the even-numbered cells first and the odd ones reversed behind them, the Fourier
// coefficients V and the cosine coefficients C obey
//     w^k V[k] = C[k] - i C[n - k],    w = exp(-i pi / 2n).
#pragma once

#include <array>

#include "kernels/core/index.hpp"

namespace squall {

// std::complex has no device code, and its product calls a library to treat infinities.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re;
  Real im;

  SQUALL_INLINE Complex operator+(const Complex& z) const { return {re + z.re, im + z.im}; }
  SQUALL_INLINE Complex operator-(const Complex& z) const { return {re - z.re, im - z.im}; }
  SQUALL_INLINE Complex operator*(const Complex& z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }
  [[nodiscard]] SQUALL_INLINE Complex scaled(Real by) const { return {by * re, by * im}; }
  [[nodiscard]] SQUALL_INLINE Complex conjugate() const { return {re, -im}; }
  // scale * (this + i sign z)
  [[nodiscard]] SQUALL_INLINE Complex mixed(Real sign, const Complex& z, Real scale) const {
    return {scale * (re - sign * z.im), scale * (im + sign * z.re)};
  }
};

SQUALL_INLINE int makhoul_place(int cell, int length) {
  return cell % 2 == 0 ? cell / 2 : length - 1 - cell / 2;
}

// The offset of each cell in a transform's dense input: in Makhoul's order along cosine axes.
struct TransformOrder {
  Strides strides;
  std::array<int, 2> cosine_length{};  // by axis; 0 unless that axis is a cosine one

  SQUALL_INLINE std::int64_t operator()(Index cell) const {
    SQUALL_UNROLL
    for (int d = 0; d < 2; ++d) {
      if (cosine_length[d] > 0) cell[d] = makhoul_place(cell[d], cosine_length[d]);
    }
    return strides(cell);
  }
};

// Copies from TransformOrder back to the natural order, `depth` planes for each launched cell.
template <class Real>
struct RestoreOrder {
  static constexpr int depth = 4;

  int planes;
  const Real* from;
  TransformOrder order;
  Real* to;
  Strides strides;

  static Box launch(const Index& cells) {
    return {.high = {cells[0], cells[1], divide_up(cells[2], depth)}};
  }

  SQUALL_INLINE void operator()(const Index& launched) const {
    const Index cell{launched[0], launched[1], launched[2] * depth};
    std::array<Real, depth> values{};
    SQUALL_UNROLL
    for (int n = 0; n < depth; ++n) {
      if (cell[2] + n < planes) values[n] = from[order(cell) + order.strides.of_plane(n)];
    }
    SQUALL_UNROLL
    for (int n = 0; n < depth; ++n) {
      if (cell[2] + n < planes) to[strides(cell) + strides.of_plane(n)] = values[n];
    }
  }
};

// Turns Fourier coefficients into cosine ones in place, or with `undo` back. Along axis 0 the
// result is left as w^k V[k], two real coefficients in one complex number. Along axis 1 the data
// are complex, and rows k and n - k are solved together for C[k] and C[n - k].
template <class Real>
struct Twiddle {
  std::array<const Complex<Real>*, 2> w;  // w^k by axis; null unless that axis is a cosine one
  int rows;
  bool undo;
  Complex<Real>* modes;
  Strides strides;

  [[nodiscard]] Box launch(const Index& cells) const {
    return {.high = {cells[0] / 2 + 1, w[1] == nullptr ? rows : rows / 2 + 1, cells[2]}};
  }

  SQUALL_INLINE void operator()(const Index& mode) const {
    const Complex<Real> w0 = w[0] == nullptr ? Complex<Real>{1, 0} : w[0][mode[0]];
    Complex<Real>& first = modes[strides(mode)];
    if (w[1] == nullptr || mode[1] == 0) {
      first = first * (undo ? w0.conjugate() : w0);
      return;
    }
    Complex<Real>& second = modes[strides({mode[0], rows - mode[1], mode[2]})];
    const Complex<Real> w_first = w0 * w[1][mode[1]];
    const Complex<Real> w_second = w0 * w[1][rows - mode[1]];
    const Complex<Real> a = undo ? first : first * w_first;
    const Complex<Real> b = undo ? second : second * w_second;
    first = undo ? a.mixed(-1, b, 1) * w_first.conjugate() : a.mixed(1, b, Real{0.5});
    second = undo ? b.mixed(-1, a, 1) * w_second.conjugate() : b.mixed(1, a, Real{0.5});
  }
};

}  // namespace squall

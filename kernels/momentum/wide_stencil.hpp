// What a stencil of radius two adds to the second-order scheme: fourth order, and the damping of
// third-order upwinding.
//
// The additions come from triples of adjacent points along an axis. With the differences l and r
// from a triple's middle to its left and right, and the velocity W that carries them there,
//
//     left += W r / 12 - K (r - l),   middle += -W (l + r) / 12 + 2 K (r - l),
//     right += W l / 12 - K (r - l),
//
// each over the point's length. The terms in W turn central advection into the usual five-point
// formula. They conserve momentum and energy triple by triple, whatever W is, so a triple that
// would reach past the boundary is simply left out. The terms in K are a fourth
// difference, which conserves momentum and takes the energy K (r - l)^2. K = nu / (12 h) makes
// diffusion of fourth order, and K = |W| / 12 is the damping of upwinding. On a stretched axis,
// diffusion weights l and r, and what left and right get, by 1 + skew and 1 - skew, so that it
// leaves a line straight.
#pragma once

#include <array>
#include <cmath>

#include "kernels/momentum/stencil.hpp"

namespace squall {

// The factors above. Each is 0 in a scheme without that part.
template <class Real>
struct WideScheme {
  Real advection = 0;                 // 1 / 12 at fourth order
  std::array<Real, 3> diffusivity{};  // nu / 12 at fourth order, along the explicit axes
  Real damping = 0;                   // 1 / 12 with upwinding
};

// The largest wavenumber of fourth-order advection, times h, and the largest eigenvalue of
// fourth-order diffusion over that of second order.
inline constexpr double fourth_order_wavenumber = 1.3723;
inline constexpr double fourth_order_curvature = 4.0 / 3;
// With upwinding, either time scheme is stable up to this Courant number or its central limit.
inline constexpr double upwind_courant_limit = 1.7;

// The weighted second difference of a triple, as it reaches its right point (sign 1) or its left.
template <class Real>
SQUALL_INLINE Real bend_flux(Real skew, Real sign, Real left, Real right) {
  return (1 - sign * skew) * ((1 - skew) * right - (1 + skew) * left);
}

// The triple of component c along axis d whose middle lies `by` points from the cell's own. With
// Unbounded planes, axes 0 and 1 are uniform and periodic.
template <bool Unbounded, class Real>
struct Triple {
  bool is_whole = true;
  Real inv_length;
  Real skew = 0;
  Real carriers;  // 4 W
  Real left;
  Real right;

  template <class Stencil>
  SQUALL_INLINE Triple(const Grid<Real>& grid, const Stencil& u, const Index& cell, int c, int d,
                       int by)
      : inv_length(grid.axis[d].uniform_inv_width),
        carriers(edge_sum(u, c, d, by) + edge_sum(u, c, d, by + 1)),
        left(u(c, along(d, by)) - u(c, along(d, by - 1))),
        right(u(c, along(d, by + 1)) - u(c, along(d, by))) {
    if (Unbounded && d != slab_axis) return;
    const int i = cell[d] + by;
    inv_length = c == d ? grid.axis[d].inv_gap[i] : grid.axis[d].inv_width[i];
    skew = c == d ? grid.axis[d].face_skew[i] : grid.axis[d].centre_skew[i];
    is_whole = grid.has_triple(d, i, c == d);
  }

  [[nodiscard]] SQUALL_INLINE Real weight(int side) const {
    return side == 0 ? 1 + skew : 1 - skew;
  }
  [[nodiscard]] SQUALL_INLINE Real kept(Real value) const { return is_whole ? value : 0; }

 private:
  // Twice the velocity along d, on the lower side of that point's control volume.
  template <class Stencil>
  static SQUALL_INLINE Real edge_sum(const Stencil& u, int c, int d, int by) {
    return u(d, along(d, by)) + u(d, shifted(along(d, by), c, -1));
  }
};

// The second-order scheme carries component c with a mean of two cells' fluxes. The weights
// (-1, 9, 9, -1) / 16 over four cells along axis c add  (-1, 1, 1, -1) / 16  to that. As they are
// the same on all sides of the control volume, its fluxes stay free of divergence.
template <bool Unbounded, class Real>
class CarrierCorrection {
 public:
  SQUALL_INLINE CarrierCorrection(const Grid<Real>& grid, const Spacing<Real>& spacing, int c,
                                  int i, Real scale)
      : c_(c), triples_{scale, scale, scale}, weights_{scale, scale, scale, scale} {
    if (Unbounded && c != slab_axis) return;
    SQUALL_UNROLL
    for (int n = 0; n < 3; ++n) triples_[n] = grid.has_triple(c, i + n - 1, true) ? scale : 0;
    SQUALL_UNROLL
    for (int n = 0; n < 4; ++n) {
      weights_[n] = triples_[n / 2 * 2] * spacing.inv_gap * grid.axis[c].width[i + n - 2];
    }
  }

  // On one side along axis d of the control volume.
  template <class Stencil>
  SQUALL_INLINE Real operator()(const Stencil& u, int d, int side) const {
    const auto at = [&](int by)
                        SQUALL_INLINE_LAMBDA { return u(d, shifted(along(d, side), c_, by)); };
    if (Unbounded && c_ != slab_axis) return weights_[0] * ((at(-1) + at(0)) - (at(-2) + at(1)));
    if (d == c_) {
      return triples_[side] * ((at(-1) - at(-2)) - (at(0) - at(-1))) +
             triples_[side + 1] * ((at(0) - at(-1)) - (at(1) - at(0)));
    }
    return (weights_[1] * at(-1) - weights_[0] * at(-2)) +
           (weights_[2] * at(0) - weights_[3] * at(1));
  }

 private:
  int c_;
  std::array<Real, 3> triples_;  // `scale` for the triples of faces around i that are whole, or 0
  std::array<Real, 4> weights_;  // of the cells from i - 2 on, for the sides across other axes
};

// The damping of upwinding alone, which is all that a scheme of second order adds.
template <class Real, class Stencil>
SQUALL_INLINE Real add_damping(Real rate, const Grid<Real>& grid, const WideScheme<Real>& scheme,
                               const Stencil& u, const Spacings<Real>& spacing, int c,
                               const Index& cell) {
  Real sum = 0;
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    if (!u.spans(d)) continue;
    const auto bend = [&](int by) SQUALL_INLINE_LAMBDA {
      const Triple<false, Real> triple(grid, u, cell, c, d, by);
      return triple.kept(std::fabs(triple.carriers)) * (triple.right - triple.left);
    };
    sum +=
        (2 * bend(0) - (bend(-1) + bend(1))) * (c == d ? spacing[d].inv_gap : spacing[d].inv_width);
  }
  return rate + scheme.damping / 4 * sum;
}

// As add_transport(), with the wide scheme. Each of the four differences along an axis gets one
// factor, which takes far fewer operations than adding the terms up one by one.
template <bool Unbounded, bool MayDamp, class Real, class Stencil>
SQUALL_INLINE Real add_wide_transport(Real rate, const Grid<Real>& grid,
                                      const WideScheme<Real>& scheme, const Stencil& u,
                                      const Spacings<Real>& spacing,
                                      const std::array<Real, 3>& viscosity, int c,
                                      const Index& cell) {
  // 1 / 16, and the 1 / 2 of the mean that it carries.
  const CarrierCorrection<Unbounded, Real> extra(grid, spacing[c], c, cell[c],
                                                 Real{12.0 / 32} * scheme.advection);
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    if (!u.spans(d)) continue;
    const Triple<Unbounded, Real> below(grid, u, cell, c, d, -1);
    const Triple<Unbounded, Real> own(grid, u, cell, c, d, 0);
    const Triple<Unbounded, Real> above(grid, u, cell, c, d, 1);
    // K, whose viscous part has these weights.
    const auto stiffness = [&](const Triple<Unbounded, Real>& triple,
                               Real weights) SQUALL_INLINE_LAMBDA {
      const Real viscous = scheme.diffusivity[d] * triple.inv_length * weights;
      return triple.kept(MayDamp ? viscous + scheme.damping / 4 * std::fabs(triple.carriers)
                                 : viscous);
    };
    const auto carried = [&](const Triple<Unbounded, Real>& triple) SQUALL_INLINE_LAMBDA {
      return triple.kept(scheme.advection / 4) * triple.carriers;
    };
    const auto near = [&](int side, const Triple<Unbounded, Real>& beyond) SQUALL_INLINE_LAMBDA {
      const Real facing = beyond.weight(1 - side);
      const Real diffusive =
          viscosity[d] * inv_distance(spacing, c, d, side) +
          (2 * stiffness(own, own.weight(side)) + stiffness(beyond, facing * facing));
      const Real inwards = side == 0 ? 1 : -1;
      return coupling(diffusive + inwards * carried(own), u, spacing, c, d, side) +
             inwards * extra(u, d, side);
    };
    const auto far = [&](const Triple<Unbounded, Real>& beyond) SQUALL_INLINE_LAMBDA {
      return stiffness(beyond, 1 - beyond.skew * beyond.skew);
    };
    const Real gain = near(1, above) * own.right - near(0, below) * own.left +
                      (carried(above) - far(above)) * above.right +
                      (carried(below) + far(below)) * below.left;
    rate += gain * (c == d ? spacing[d].inv_gap : spacing[d].inv_width);
  }
  return rate;
}

}  // namespace squall

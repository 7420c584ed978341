// The discrete operators, as pure functions of a velocity accessor: u(c, offset) is component c at
// an offset from the current cell, and u.spans(d) tells whether the flow has axis d.
#pragma once

#include <cmath>
#include <limits>

#include "kernels/core/grid.hpp"

namespace squall {

SQUALL_INLINE constexpr Index here() { return {}; }

SQUALL_INLINE constexpr Index along(int axis, int by) { return shifted(here(), axis, by); }

// An accessor over whole arrays. With Dimensions = 0 the layout decides at run time.
template <class Real, int Dimensions = 0>
struct ArrayStencil {
  const Components<const Real>& velocity;
  const Layout& layout;
  std::int64_t at;

  [[nodiscard]] SQUALL_INLINE bool spans(int d) const {
    return Dimensions == 0 ? layout.spans(d) : d != 1 || Dimensions == 3;
  }
  SQUALL_INLINE Real operator()(int c, const Index& offset) const {
    return velocity[c][at + layout.strides(offset)];
  }
};

// What the projection subtracts from the velocity on a face: the gradient of the potential, less
// the uniform correction that holds the bulk velocity.
template <class Real>
SQUALL_INLINE Real projection(Real potential, Real potential_below, Real inv_gap, Real bulk) {
  return (potential - potential_below) * inv_gap - bulk;
}

// du_d/dx_d, the contribution of one axis to a cell's divergence.
template <class Real>
SQUALL_INLINE Real outflow(Real lower_face, Real upper_face, Real inv_width) {
  return (upper_face - lower_face) * inv_width;
}

template <class Real, class Stencil>
SQUALL_INLINE Real divergence(const Stencil& u, const Spacings<Real>& spacing) {
  Real sum = 0;
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    if (u.spans(d)) sum += outflow(u(d, here()), u(d, along(d, 1)), spacing[d].inv_width);
  }
  return sum;
}

// The inverse distance from component c to its neighbour along axis d on one side (0 lower).
template <class Real>
SQUALL_INLINE Real inv_distance(const Spacings<Real>& spacing, int c, int d, int side) {
  const Spacing<Real>& s = spacing[d];
  if (c == d) return side == 0 ? s.inv_width_below : s.inv_width;
  return side == 0 ? s.inv_gap : s.inv_gap_above;
}

// du_c/dx_d on one side (0 lower) of the control volume of component c.
template <class Real, class Stencil>
SQUALL_INLINE Real derivative(const Stencil& u, const Spacings<Real>& spacing, int c, int d,
                              int side) {
  return (u(c, along(d, side)) - u(c, along(d, side - 1))) * inv_distance(spacing, c, d, side);
}

template <class Real>
using Tensor = std::array<std::array<Real, 3>, 3>;

// du_c/dx_d at the cell's centre, as [c][d]. For c != d it is the mean over the four surrounding
// edges, of which the two on the upper side along d together have the weight upper_share[d].
template <class Real, class Stencil>
SQUALL_INLINE Tensor<Real> velocity_gradient(const Stencil& u, const Spacings<Real>& spacing,
                                             const std::array<Real, 3>& upper_share = {0.5, 0.5,
                                                                                       0.5}) {
  Tensor<Real> gradient{};
  SQUALL_UNROLL
  for (int pair = 0; pair < 9; ++pair) {
    const int c = pair / 3;
    const int d = pair % 3;
    if (!u.spans(c) || !u.spans(d)) continue;
    if (c == d) {
      gradient[c][d] = derivative(u, spacing, c, d, 1);
      continue;
    }
    const Index next = along(c, 1);
    const Real own = u(c, here()) + u(c, next);
    const Real below = u(c, along(d, -1)) + u(c, shifted(next, d, -1));
    const Real above = u(c, along(d, 1)) + u(c, shifted(next, d, 1));
    gradient[c][d] = (own - below) * (spacing[d].inv_gap * (1 - upper_share[d]) / 2) +
                     (above - own) * (spacing[d].inv_gap_above * upper_share[d] / 2);
  }
  return gradient;
}

// The flux of momentum c into its control volume through one side along axis d. The outward flux is
//     U (u + u') / 2 - nu du/dn,
// with u' the neighbour. The advecting velocity U is weighted by area and the advected one is a
// plain mean, which conserves kinetic energy on stretched grids (Verstappen & Veldman, J. Comput.
// Phys. 187, 2003). The part U u is left out: its sum over the sides is u div u = 0.
// So the gain is a coupling, nu / h + U / 2 with U inwards, times the difference u' - u.
template <class Real, class Stencil>
SQUALL_INLINE Real coupling(Real diffusive, const Stencil& u, const Spacings<Real>& spacing, int c,
                            int d, int side) {
  const Index above = along(d, side);
  const Real inwards = side == 0 ? 1 : -1;
  const Real share_below = c == d ? Real{0.25} : spacing[c].share_below;
  const Real share_own = c == d ? Real{0.25} : spacing[c].share_own;
  return diffusive + inwards * share_below * u(d, shifted(above, c, -1)) +
         inwards * share_own * u(d, above);
}

template <class Real, class Stencil>
SQUALL_INLINE Real momentum_gain(const Stencil& u, const Spacings<Real>& spacing, Real viscosity,
                                 int c, int d, int side) {
  return coupling(viscosity * inv_distance(spacing, c, d, side), u, spacing, c, d, side) *
         (u(c, along(d, 2 * side - 1)) - u(c, here()));
}

// Returns rate - div(u u_c) + div(nu grad u_c). The viscosity is given for each axis.
template <class Real, class Stencil>
SQUALL_INLINE Real add_transport(Real rate, const Stencil& u, const Spacings<Real>& spacing,
                                 const std::array<Real, 3>& viscosity, int c) {
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    if (!u.spans(d)) continue;
    rate += (momentum_gain(u, spacing, viscosity[d], c, d, 0) +
             momentum_gain(u, spacing, viscosity[d], c, d, 1)) *
            (c == d ? spacing[d].inv_gap : spacing[d].inv_width);
  }
  return rate;
}

// Component d, interpolated to the face that holds component c, or to the cell's centre.
template <class Real, class Stencil>
SQUALL_INLINE Real interpolated(const Stencil& u, int c, int d) {
  if (c == d) return u(d, here());
  if (c == no_component) return Real{0.5} * (u(d, here()) + u(d, along(d, 1)));
  const Index below = along(c, -1);
  return Real{0.25} * (u(d, here()) + u(d, along(d, 1)) + u(d, below) + u(d, shifted(below, d, 1)));
}

// The coefficients of the CFL rate, the inverse of the longest stable step. Summed over axes d,
//     rate = per_crossing |u_d| / h_d + (per_curvature[d] + per_eddy_curvature nu_t) 2 / h_d^2.
// Each coefficient is the largest that the velocity or any scalar needs.
template <class Real>
struct CflCoefficients {
  Real per_crossing = 0;
  std::array<Real, 3> per_curvature{};  // 0 along an axis whose diffusion is implicit
  Real per_eddy_curvature = 0;
  // Along the slab axis, the cells with a higher curvature_bound() lie in implicit layers.
  Real most_curvature = std::numeric_limits<Real>::infinity();
  // The share of the lesser part, advective or diffusive, that is taken off the sum again.
  Real relief = 0;

  [[nodiscard]] SQUALL_INLINE Real advective_rate(Real velocity,
                                                  const Spacing<Real>& spacing) const {
    return std::fabs(velocity) * (spacing.inv_gap * per_crossing);
  }
  // A bound on the ratio of any cell's rates. fmax skips the 0 / 0 of a part that both lack.
  [[nodiscard]] double largest_ratio_to(const CflCoefficients& other) const {
    double ratio =
        std::fmax(per_crossing / other.per_crossing, per_eddy_curvature / other.per_eddy_curvature);
    for (int d = 0; d < 3; ++d) ratio = std::fmax(ratio, per_curvature[d] / other.per_curvature[d]);
    return ratio * std::fmax(1, (2 - relief) / (2 - other.relief));
  }
};

// Half of Gershgorin's bound on the second difference along an axis: 2 / h^2 on a uniform grid.
template <class Real>
SQUALL_INLINE Real curvature_bound(const Spacing<Real>& spacing) {
  return spacing.inv_width * (spacing.inv_gap + spacing.inv_gap_above);
}

// The CFL rate of this cell, without an eddy viscosity.
template <class Real, class Stencil>
SQUALL_INLINE Real cfl_rate(const Stencil& u, const Spacings<Real>& spacing,
                            const CflCoefficients<Real>& cfl_coefficients) {
  Real diffusive = 0;
  Real advective = 0;
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    const Real bound = curvature_bound(spacing[d]);
    const bool is_capped = d == slab_axis && bound > cfl_coefficients.most_curvature;
    if (u.spans(d))
      diffusive +=
          (is_capped ? cfl_coefficients.most_curvature : bound) * cfl_coefficients.per_curvature[d];
  }
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    if (u.spans(d)) advective += cfl_coefficients.advective_rate(u(d, here()), spacing[d]);
  }
  return advective + diffusive -
         cfl_coefficients.relief * (advective < diffusive ? advective : diffusive);
}

}  // namespace squall

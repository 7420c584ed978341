// The subgrid stress tau_cd = nu_t (du_c/dx_d + du_d/dx_c), with nu_t stored at the cell centres.
#pragma once

#include <algorithm>

#include "kernels/momentum/centre_stencil.hpp"
#include "kernels/momentum/stencil.hpp"

namespace squall {

// du_c/dx_d + du_d/dx_c on one side along d of the control volume of component c: at a cell's
// centre if c = d, else on an edge.
template <class Real, class Stencil>
SQUALL_INLINE Real deformation(const Stencil& u, const Spacings<Real>& spacing, int c, int d,
                               int side) {
  if (c == d) return 2 * derivative(u, spacing, c, d, side);
  // The terms have the same order for (c, d) and (d, c), so the compiler computes an edge once.
  const Index edge = along(d, side);
  const auto across = [&](int a, int b) {
    return (u(a, edge) - u(a, shifted(edge, b, -1))) *
           (b == d && side == 1 ? spacing[b].inv_gap_above : spacing[b].inv_gap);
  };
  return across(std::min(c, d), std::max(c, d)) + across(std::max(c, d), std::min(c, d));
}

// nu_t at the same point as deformation(). On a wall, the ghost cells make it the wall's value.
template <class Real, class Centred>
SQUALL_INLINE Real eddy_viscosity_at(const Centred& eddy, int c, int d, int side) {
  if (c == d) return eddy(along(c, side - 1));
  const Index above = along(d, side);
  const Index below = shifted(above, std::max(c, d), -1);
  const int a = std::min(c, d);
  return Real{0.25} * ((eddy(above) + eddy(shifted(above, a, -1))) +
                       (eddy(below) + eddy(shifted(below, a, -1))));
}

// tau_cd, which models minus the subgrid u_c u_d: its divergence is added to du_c/dt.
template <class Real, class Stencil, class Centred>
SQUALL_INLINE Real eddy_stress(const Stencil& u, const Centred& eddy, const Spacings<Real>& spacing,
                               int c, int d, int side) {
  return eddy_viscosity_at<Real>(eddy, c, d, side) * deformation(u, spacing, c, d, side);
}

template <class Real, class Stencil, class Centred>
SQUALL_INLINE Real add_eddy_transport(Real rate, const Stencil& u, const Centred& eddy,
                                      const Spacings<Real>& spacing, int c) {
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    rate += (eddy_stress(u, eddy, spacing, c, d, 1) - eddy_stress(u, eddy, spacing, c, d, 0)) *
            (c == d ? spacing[d].inv_gap : spacing[d].inv_width);
  }
  return rate;
}

// The subgrid dissipation tau_cd du_c/dx_d, integrated over a cell and its three lower edges. Edges
// on a physical boundary are left out.
template <class Real, class Stencil, class Centred>
SQUALL_INLINE Real eddy_dissipation(const Grid<Real>& grid, const Stencil& u, const Centred& eddy,
                                    const Spacings<Real>& spacing, const Index& cell) {
  Real sum = 0;
  SQUALL_UNROLL
  for (int c = 0; c < 3; ++c) {
    const int d = (c + 1) % 3;
    sum += eddy_stress(u, eddy, spacing, c, c, 1) * derivative(u, spacing, c, c, 1) *
           volume(spacing, no_component);
    if (grid.is_boundary_face(c, cell[c]) || grid.is_boundary_face(d, cell[d])) continue;
    sum += eddy_stress(u, eddy, spacing, c, d, 0) * deformation(u, spacing, c, d, 0) *
           spacing[c].gap * spacing[d].gap * spacing[3 - c - d].width;
  }
  return sum;
}

// The eddy viscosity's contribution to the CFL rate.
template <class Real>
SQUALL_INLINE Real eddy_rate(Real eddy_viscosity, const Spacings<Real>& spacing,
                             const CflCoefficients<Real>& cfl_coefficients) {
  return eddy_viscosity * cfl_coefficients.per_eddy_curvature *
         (curvature_bound(spacing[0]) + curvature_bound(spacing[1]) + curvature_bound(spacing[2]));
}

}  // namespace squall

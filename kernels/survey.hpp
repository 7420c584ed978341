// Integrals and extremes over a slab. A survey gives each cell's tally; a back end merges them in
// a fixed order.
#pragma once

#include <array>
#include <cmath>

#include "kernels/control.hpp"
#include "kernels/mask.hpp"
#include "kernels/projection.hpp"
#include "kernels/subgrid.hpp"

namespace squall {

// The larger of two values, or NaN if either is.
SQUALL_INLINE double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }

struct FlowTally {
  double energy = 0;            // integral of |u|^2 / 2
  double squared_slopes = 0;    // integral of |grad u|^2, but for the half cells beside walls
  double eddy_dissipation = 0;  // integral, but for the same
  Momentum momentum{};
  double max_divergence = 0;
  Peak rate;

  SQUALL_INLINE void merge(const FlowTally& other) {
    energy += other.energy;
    squared_slopes += other.squared_slopes;
    eddy_dissipation += other.eddy_dissipation;
    momentum.merge(other.momentum);
    max_divergence = larger(max_divergence, other.max_divergence);
    rate.merge(other.rate);
  }
};

// Projects the state, halo included, and tallies the result. Slopes are those of the viscous
// fluxes, so viscosity times the integral of their squares is exactly the rate at which the scheme
// loses energy.
template <class Real>
struct FlowSurvey {
  using Tally = FlowTally;

  Grid<Real> grid;
  Components<const Real> current;  // the state, as in a Stage
  const Real* potential;
  const Control* control;
  Components<Real> projected;
  Pace<Real> pace;
  const Real* eddy_viscosity;  // with ghosts; optional

  [[nodiscard]] Region region() const { return grid.layout.interior(); }
  [[nodiscard]] Project<Real> projection() const {
    return {grid, {current, potential, control}, projected};
  }

  // After the projection.
  SQUALL_INLINE void operator()(const Index& cell, int /*box*/, Tally& tally) const {
    const Components<const Real> velocity{projected[0], projected[1], projected[2]};
    const std::int64_t at = grid.offset(cell);
    const Spacings<Real> spacing = grid.spacings(cell);
    if (grid.layout.flat) {
      add<false>(ArrayStencil<Real, 2>{velocity, grid.layout, at}, spacing, cell, tally);
    } else {
      const ArrayStencil<Real, 3> u{velocity, grid.layout, at};
      eddy_viscosity == nullptr ? add<false>(u, spacing, cell, tally)
                                : add<true>(u, spacing, cell, tally);
    }
  }

  template <bool Eddies, class Stencil>
  SQUALL_INLINE void add(const Stencil& u, const Spacings<Real>& spacing, const Index& cell,
                         Tally& tally) const {
    const double half_cell = volume(spacing, no_component) / 2;
    Real squared_slopes = 0;
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!u.spans(c)) continue;
      // Each face lends the cell its half, which also suits the faces of open ends.
      const double lower = u(c, here());
      const double upper = u(c, along(c, 1));
      tally.momentum[c] += (lower + upper) * half_cell;
      tally.energy += (lower * lower + upper * upper) * (half_cell / 2);
      SQUALL_UNROLL
      for (int d = 0; d < 3; ++d) {
        if (!u.spans(d)) continue;
        const Real gradient = slope(u, spacing, c, d, c == d ? 1 : 0);
        const Real edge = spacing[c].gap * spacing[d].gap * spacing[c == d ? c : 3 - c - d].width;
        const Real in_fluid = grid.is_sealed(d, cell[d]) ? 0 : edge;
        squared_slopes += gradient * gradient * (c == d ? volume(spacing, no_component) : in_fluid);
      }
    }
    tally.squared_slopes += squared_slopes;
    tally.max_divergence = larger(tally.max_divergence, std::fabs(divergence(u, spacing)));
    Real rate = stability_rate(u, spacing, pace);
    if constexpr (Eddies) {
      const auto eddy = field_around<Beside::eddy_viscosity>(u, eddy_viscosity, grid, cell);
      tally.eddy_dissipation += eddy_dissipation(grid, u, eddy, spacing, cell);
      rate += eddy_rate(eddy(here()), spacing, pace);
    }
    tally.rate.merge(Peak::of(magnitude_bits(rate), grid.label(cell)));
  }
};

struct WallTally {
  double squared_slopes = 0;  // integral of |grad u|^2 over the half cells beside walls
  double eddy_dissipation = 0;
  std::array<double, 12> stresses{};  // integrals over each wall

  // The place in `stresses` of component c on one side of axis d.
  static SQUALL_INLINE constexpr int place(int c, int d, int side) {
    return 4 * d + 2 * side + (c > d ? c - 1 : c);
  }

  SQUALL_INLINE void merge(const WallTally& other) {
    squared_slopes += other.squared_slopes;
    eddy_dissipation += other.eddy_dissipation;
    SQUALL_UNROLL
    for (int n = 0; n < 12; ++n) stresses[n] += other.stresses[n];
  }
};

template <class Real>
struct WallSurvey {
  using Tally = WallTally;

  Grid<Real> grid;
  Components<const Real> velocity;  // projected, with ghosts
  Region beside_walls;              // box 2 d + side is beside that wall
  Mask mask;
  Real viscosity;
  const Real* eddy_viscosity;  // with ghosts; optional

  [[nodiscard]] Region region() const { return beside_walls; }

  SQUALL_INLINE void operator()(const Index& cell, int box, Tally& tally) const {
    const Spacings<Real> spacing = grid.spacings(cell);
    SQUALL_UNROLL
    for (int wall = 0; wall < 6; ++wall) {
      const int d = wall / 2;
      const int side = wall % 2;
      SQUALL_UNROLL
      for (int c = 0; c < 3; ++c) {
        if (wall != box || c == d || !grid.spans(c)) continue;
        const double half_area = face_area(spacing, d) / 2;
        SQUALL_UNROLL
        for (int upper = 0; upper < 2; ++upper) {
          const ArrayStencil<Real> u{velocity, grid.layout, grid.offset(shifted(cell, c, upper))};
          const double shear = mask.blocks(c, u.at) ? 0 : slope(u, spacing, c, d, side);
          const double eddy =
              eddy_viscosity == nullptr
                  ? 0
                  : eddy_viscosity_at<Real>(
                        CentreStencil<Real>{eddy_viscosity + u.at, grid.layout.strides}, c, d,
                        side);
          const double squared = shear * shear * half_area * spacing[d].width / 2;
          tally.squared_slopes += squared;
          tally.eddy_dissipation += eddy * squared;
          tally.stresses[Tally::place(c, d, side)] +=
              (viscosity + eddy) * shear * (1 - 2 * side) * half_area;
        }
      }
    }
  }
};

struct PressureTally {
  double integral = 0;
  double extent = 0;        // the volume or area that it was taken over
  double max_change = 0;    // of the velocity, per unit time
  double max_tendency = 0;  // the same, but for the pressure

  SQUALL_INLINE void merge(const PressureTally& other) {
    integral += other.integral;
    extent += other.extent;
    max_change = larger(max_change, other.max_change);
    max_tendency = larger(max_tendency, other.max_tendency);
  }
};

template <class Real>
struct PressureSurvey {
  using Tally = PressureTally;

  Grid<Real> grid;
  Components<const Real> tendency;  // optional
  const Real* pressure;             // with ghosts
  std::array<Real, 3> bulk_acceleration;
  Mask mask;

  [[nodiscard]] Region region() const { return grid.layout.interior(); }

  SQUALL_INLINE void operator()(const Index& cell, int /*box*/, Tally& tally) const {
    const std::int64_t at = grid.offset(cell);
    const double fluid = mask.has(Mask::inert, at) ? 0 : volume(grid.spacings(cell), no_component);
    tally.integral += pressure[at] * fluid;
    tally.extent += fluid;
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (tendency[c] == nullptr) continue;
      const Real change =
          tendency[c][at] - projection(pressure[at], pressure[grid.offset(shifted(cell, c, -1))],
                                       grid.axis[c].inv_gap[cell[c]], bulk_acceleration[c]);
      tally.max_change = larger(tally.max_change, std::fabs(change));
      tally.max_tendency = larger(tally.max_tendency, std::fabs(tendency[c][at]));
    }
  }
};

}  // namespace squall

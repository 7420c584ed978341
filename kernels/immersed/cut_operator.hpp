// The operator div(W grad) of kernels/immersed/projection.hpp on the band, and the state of a
// solve.
#pragma once

#include <array>

#include "kernels/immersed/momentum.hpp"

namespace squall {

// A flow that is slower is at rest: the squares of its speeds would underflow.
template <class Real>
inline constexpr double least_speed = sizeof(Real) == sizeof(float) ? 1e-17 : 1e-100;

// Of the band's cells, each times its volume.
struct ResidualSums {
  double net = 0;           // the size of the residual
  double gross = 0;         // the flow through the cell
  double round_off = 0;     // of the residual
  double least_volume = 0;  // the round-off of the cells' volume

  SQUALL_INLINE void merge(const ResidualSums& other) {
    net += other.net;
    gross += other.gross;
    round_off += other.round_off;
    least_volume += other.least_volume;
  }
};

// Of a field z, the residual r and the divergence b_c of the mobility along each axis.
struct DirectionSums {
  double with_residual = 0;           // z r
  double with_operator = 0;           // z div(W grad z)
  std::array<double, 3> with_bulk{};  // z b_c
  std::array<double, 3> mobility{};   // W - 1

  SQUALL_INLINE void merge(const DirectionSums& other) {
    with_residual += other.with_residual;
    with_operator += other.with_operator;
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      with_bulk[c] += other.with_bulk[c];
      mobility[c] += other.mobility[c];
    }
  }
};

// The numbers of a solve, on the device.
struct Iteration {
  static constexpr int most_solves = 2000;

  int goes_on = 0;
  int solves = 0;
  double goal = 0;       // for ResidualSums::net
  bool matters = false;  // whether it is a fault to miss that
  ResidualSums residual;
  DirectionSums sums;
  double last_product = 0;               // DirectionSums::with_residual
  double length = 0;                     // of the step along the direction
  double memory = 0;                     // the last direction's part in the new one
  std::array<double, 3> inv_mobility{};  // of the whole fluid; 0 unless the bulk velocity is held
  std::array<double, 3> bulk_change{};
  std::array<double, 3> bulk_direction{};
};

// The vectors of the solve, at one cell of the band.
template <class Real>
struct BandVectors {
  Real residual;
  Real of_correction;  // the operator, applied to the preconditioned residual
  Real of_direction;   // and to the direction
};

template <class Real>
struct CutOperator {
  Grid<Real> grid;
  Band band;
  PressureImpulse<Real> guess;
  Iteration* iteration;
  BandVectors<Real>* vectors;

  [[nodiscard]] SQUALL_INLINE Real mobility(const BandCell& near, int d, int side) const {
    return guess.mobility(near.faces[2 * d + side],
                          band.apertures[d].values[grid.offset(shifted(near.cell, d, side))]);
  }
  // The divergence of the mobility along axis d.
  [[nodiscard]] SQUALL_INLINE Real of_bulk(const BandCell& near, int d) const {
    return outflow(mobility(near, d, 0), mobility(near, d, 1),
                   grid.axis[d].inv_width[near.cell[d]]);
  }
  // Of a field that needs only other ranks' ghosts, across one face.
  template <class Field>
  [[nodiscard]] SQUALL_INLINE Real slope(const Field& field, const Index& cell, int d,
                                         int side) const {
    const Index beyond = shifted(cell, d, 2 * side - 1);
    const Real next = potential_sign(grid, d, beyond[d]) * field(grid.offset(image(grid, beyond)));
    return (2 * side - 1) * (next - field(grid.offset(cell))) *
           grid.axis[d].inv_gap[cell[d] + side];
  }
  // div((W - shift) grad field)
  template <class Field>
  [[nodiscard]] SQUALL_INLINE Real apply(const Field& field, const BandCell& near,
                                         Real shift) const {
    Real sum = 0;
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (!grid.spans(d)) continue;
      sum += outflow((mobility(near, d, 0) - shift) * slope(field, near.cell, d, 0),
                     (mobility(near, d, 1) - shift) * slope(field, near.cell, d, 1),
                     grid.axis[d].inv_width[near.cell[d]]);
    }
    return sum;
  }
  // The part of a change of a moving wall's velocity that a face's added inertia makes its flux
  // follow.
  [[nodiscard]] SQUALL_INLINE Real following(const BandCell& near, int d, int side) const {
    if (!grid.spans(d) || grid.is_boundary_face(d, near.cell[d] + side)) return 0;
    return band.apertures[d].values[grid.offset(shifted(near.cell, d, side))] -
           mobility(near, d, side);
  }
  // The area vector with which such a change pushes fluid out of cell n, and on which a change of
  // the pressure acts.
  [[nodiscard]] SQUALL_INLINE Point yielding_area(std::int64_t n) const {
    const BandCell& near = band.cells[n];
    Point area = band.moving.cuts[n].area_vector();
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d)
      area[d] -= outflow(following(near, d, 0), following(near, d, 1),
                         grid.axis[d].inv_width[near.cell[d]]);
    return area;
  }
  // What the wall of a free body pushes out of cell n, as it yields to its BodyResponse::push.
  [[nodiscard]] SQUALL_INLINE Real yielded(std::int64_t n) const {
    if (band.moving.cuts == nullptr || !band.moving.cuts[n].is_beside) return 0;
    const int body = band.moving.cuts[n].body;
    const BodyResponse& response = band.moving.responses[body];
    const Point arm = band.moving.placements[body].arm(grid, band.cells[n].cell);
    return static_cast<Real>(dot(yielding_area(n), response.to(response.push).at(arm)));
  }
  // What a potential has gained over the guess.
  [[nodiscard]] SQUALL_INLINE auto change_of(const Real* potential) const {
    return [this, potential](std::int64_t at) { return potential[at] - guess.potential(at); };
  }
  [[nodiscard]] SQUALL_INLINE double size_of(const BandCell& near, int c = no_component) const {
    return volume(grid.spacings(near.cell), c);
  }
};

}  // namespace squall

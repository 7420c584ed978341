// The projection that knows the bodies. It finds the change d of the potential for which
//
//     div(W grad d) = div(flux),
//
// with the mobility W of kernels/immersed/momentum.hpp. The plain direct solve, which takes W = 1,
// is right but for the band, so all residuals lie there. Conjugate gradients remove them, with that
// solve as the preconditioner, in the form of Chronopoulos & Gear (J. Comput. Appl. Math. 25,
// 1989). A bulk velocity adds a uniform impulse, which follows from d and is eliminated. So does
// the change of a free body's velocity: see kernels/motion/dynamics.hpp.
#pragma once

#include <array>
#include <cmath>
#include <limits>

#include "kernels/immersed/cut_operator.hpp"

namespace squall {

// Leaves the operator's result in the vectors. For a potential, the field is its change.
template <class Real>
struct DirectionReduction {
  using Accumulator = DirectionSums;

  CutOperator<Real> cut;
  const Real* field;
  bool is_potential;
  std::array<bool, 3> held;

  [[nodiscard]] Region region() const {
    return is_potential ? cut.band.with_dry_cells() : cut.band.region();
  }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    if (const std::int64_t dry = List::item(launched) - cut.band.count; dry >= 0) {
      const Spacings<Real> spacing = cut.grid.spacings(cut.band.dry_cells[dry].cell);
      for (int c = 0; c < 3; ++c) sums.mobility[c] -= volume(spacing, c);
      return;
    }
    const BandCell& near = cut.band.cells[List::item(launched)];
    const std::int64_t at = cut.grid.offset(near.cell);
    const double weighted =
        (is_potential ? cut.change_of(field)(at) : field[at]) * cut.size_of(near);
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!held[c]) continue;
      sums.with_bulk[c] += weighted * cut.of_bulk(near, c);
      sums.mobility[c] += (cut.mobility(near, c, 0) - 1) * cut.size_of(near, c);
    }
    if (is_potential) return;
    BandVectors<Real>& own = cut.vectors[List::item(launched)];
    own.of_correction = cut.apply([&](std::int64_t place) { return field[place]; }, near, 0) +
                        cut.yielded(List::item(launched));
    sums.with_residual += weighted * own.residual;
    sums.with_operator += weighted * own.of_correction;
  }
};

// After the first solve: the uniform impulse that brings the momentum to its target. Launch over a
// single cell.
template <class Real>
struct BeginBulkChange {
  Iteration* iteration;
  PressureImpulse<Real> guess;
  BulkFlow bulk;
  double fraction;                     // of the step, at which the targets count
  const std::array<double, 3>* rates;  // of the targets, for a stage that finds du/dt; or null

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    const DirectionSums& sums = iteration->sums;
    for (int c = 0; c < 3; ++c) {
      if (!bulk.held[c]) continue;
      const double target =
          rates != nullptr ? (*rates)[c] : bulk.at(c, guess.step->clock.at(fraction));
      const double lack =
          (target * bulk.share[c] - guess.bulk(c)) * bulk.volume - guess.step->momentum[c];
      iteration->inv_mobility[c] = 1 / (bulk.volume + sums.mobility[c]);
      iteration->bulk_change[c] = (lack - sums.with_bulk[c]) * iteration->inv_mobility[c];
    }
  }
};

// What the first solve leaves.
template <class Real>
struct FirstResidualReduction {
  using Accumulator = ResidualSums;

  CutOperator<Real> cut;
  const Real* potential;
  std::array<bool, 3> held;
  Components<const Real> velocity;  // by which the residual is judged; optional
  bool is_projected;                // or else the potential does that

  [[nodiscard]] Region region() const { return cut.band.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const Grid<Real>& grid = cut.grid;
    const BandCell& near = cut.band.cells[List::item(launched)];
    const std::int64_t at = grid.offset(near.cell);
    const double size = cut.size_of(near);
    Real residual =
        -cut.apply(cut.change_of(potential), near, 1) - cut.yielded(List::item(launched));
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!grid.spans(c)) continue;
      const auto bulk = static_cast<Real>(held[c] ? cut.iteration->bulk_change[c] : 0);
      if (held[c]) residual += bulk * cut.of_bulk(near, c);
      const double area = size * grid.axis[c].inv_width[near.cell[c]];
      sums.round_off += std::fabs(potential[at]) * grid.axis[c].inv_gap[near.cell[c]] * area *
                            std::numeric_limits<Real>::epsilon() +
                        least_speed<Real> * area;
      if (velocity[c] == nullptr || cut.band.apertures[c].values[at] == 0) continue;
      const Real taken =
          cut.slope([&](std::int64_t place) { return potential[place]; }, near.cell, c, 0) -
          static_cast<Real>(cut.guess.bulk(c)) - bulk;
      sums.gross += std::fabs(velocity[c][at] - (is_projected ? 0 : taken)) * area;
      // In a sealed pocket, no potential can remove the round-off of the divergence.
      if (!is_projected)
        sums.round_off += std::fabs(velocity[c][at]) * area * std::numeric_limits<Real>::epsilon();
    }
    cut.vectors[List::item(launched)].residual = residual;
    sums.net += std::fabs(residual) * size;
    sums.least_volume += std::numeric_limits<Real>::epsilon() * size;
  }
};

// Decides whether another solve is needed. Launch over a single cell.
struct JudgeResidual {
  Iteration* iteration;
  Control* control;  // it is told of a solve that does not converge
  double tolerance;  // on the net flow over the gross
  bool is_of_rate;   // du/dt, and not of a velocity
  bool is_first;

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    // Where the fluid is at rest, the residual can be judged only by its fall.
    const double least_fall = tolerance > 0 ? std::fmin(tolerance, 1e-7) : 1e-7;
    Iteration& now = *iteration;
    const ResidualSums& sums = now.residual;
    if (is_first) {
      now.solves = 0;
      now.goal =
          std::fmax(tolerance * sums.gross, std::fmax(least_fall * sums.net, sums.round_off));
      // The pressure within a body does not die down with the flow, and nor does its round-off.
      const double dt = control->clock.usual_dt;
      now.matters = dt == 0 || sums.net * (is_of_rate ? dt * dt : dt) > 16 * sums.least_volume;
    }
    const bool is_open = sums.net > now.goal && (is_first || now.length != 0);
    now.goes_on = static_cast<int>(++now.solves < Iteration::most_solves && is_open);
    if (now.goes_on == 0 && now.matters && sums.net > 100 * now.goal &&
        control->failure.cause == Failure::Cause::none) {
      control->failure.cause = Failure::Cause::pressure;
    }
  }
};

// The two together make the residual the source of the next solve. Launch the first over the slab.
template <class Real>
struct ClearSource {
  Real* source;
  TransformOrder order;

  SQUALL_INLINE void operator()(const Index& cell) const { source[order(cell)] = 0; }
};

template <class Real>
struct PlaceResidual {
  const BandCell* cells;
  const BandVectors<Real>* vectors;
  Real* source;
  TransformOrder order;

  SQUALL_INLINE void operator()(const Index& launched) const {
    source[order(cells[List::item(launched)].cell)] = vectors[List::item(launched)].residual;
  }
};

// The direct solve hardly moves the residual of a cell whose faces are all but shut. This adds a
// Jacobi step there, which leaves the preconditioner symmetric and the residuals in the band. A
// solve also ends with one: the tolerance cannot see a sliver, whose velocity would drift.
template <class Real>
struct RelaxSlivers {
  CutOperator<Real> cut;
  Real* correction;
  Real damping = 1;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const Grid<Real>& grid = cut.grid;
    const BandCell& near = cut.band.cells[List::item(launched)];
    if (near.facets == 0 && !cut.band.moving.has_wall(List::item(launched))) return;
    Real diagonal = 0;
    Real plain = 0;
    SQUALL_UNROLL
    for (int link = 0; link < 6; ++link) {
      const int d = link / 2;
      const int face = near.cell[d] + link % 2;
      if (!grid.spans(d)) continue;
      const Real rate = grid.axis[d].inv_gap[face] * grid.axis[d].inv_width[near.cell[d]];
      plain += rate;
      if (!grid.is_boundary_face(d, face)) diagonal += rate * cut.mobility(near, d, link % 2);
      if (grid.is_pressure_face(d, face)) diagonal += 2 * rate * cut.mobility(near, d, link % 2);
    }
    if (diagonal == 0) return;
    diagonal += std::sqrt(std::numeric_limits<Real>::epsilon()) * plain;  // not to chase round-off
    correction[grid.offset(near.cell)] -= damping * cut.vectors[List::item(launched)].residual *
                                          std::fmax(1 / diagonal - 2 / plain, Real{0});
  }
};

// Launch over a single cell.
struct ChooseDirection {
  Iteration* iteration;

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    Iteration& now = *iteration;
    const DirectionSums& sums = now.sums;
    const bool is_first = now.solves == 1;
    double curvature = sums.with_operator;
    for (int c = 0; c < 3; ++c)
      curvature += sums.with_bulk[c] * sums.with_bulk[c] * now.inv_mobility[c];
    now.memory = is_first ? 0 : sums.with_residual / now.last_product;
    if (!is_first) curvature -= now.memory * sums.with_residual / now.length;
    now.length = curvature < 0 ? sums.with_residual / curvature : 0;  // 0 once round-off rules
    now.last_product = sums.with_residual;
    for (int c = 0; c < 3; ++c) {
      now.bulk_direction[c] = (is_first ? 0 : now.memory * now.bulk_direction[c]) -
                              sums.with_bulk[c] * now.inv_mobility[c];
      now.bulk_change[c] += now.length * now.bulk_direction[c];
    }
  }
};

// The step along the direction, in the band and in the whole slab.
template <class Real>
struct NextResidualReduction {
  using Accumulator = ResidualSums;

  CutOperator<Real> cut;

  [[nodiscard]] Region region() const { return cut.band.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const BandCell& near = cut.band.cells[List::item(launched)];
    const Iteration& now = *cut.iteration;
    BandVectors<Real>& own = cut.vectors[List::item(launched)];
    double applied = own.of_correction + (now.memory == 0 ? 0 : now.memory * own.of_direction);
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (now.inv_mobility[c] == 0) continue;
      applied += now.sums.with_bulk[c] * now.inv_mobility[c] * cut.of_bulk(near, c);
    }
    own.of_direction = static_cast<Real>(applied);
    own.residual -= static_cast<Real>(now.length * applied);
    sums.net += std::fabs(own.residual) * cut.size_of(near);
  }
};

template <class Real>
struct FollowDirection {
  Strides strides;
  const Iteration* iteration;
  const Real* correction;
  Real* direction;
  Real* potential;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const std::int64_t at = strides(cell);
    const auto memory = static_cast<Real>(iteration->memory);
    const Real heading = correction[at] + (memory == 0 ? 0 : memory * direction[at]);
    direction[at] = heading;
    potential[at] += static_cast<Real>(iteration->length) * heading;
  }
};

// Gives back what the plain gradient of the potential will take too much from a cut face.
template <class Real>
struct WeighCutFaces {
  CutOperator<Real> cut;
  const Real* potential;
  Components<Real> velocity;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const BandCell& near = cut.band.cells[List::item(launched)];
    SQUALL_UNROLL
    for (int link = 0; link < 6; ++link) {
      const int c = link / 2;
      const int side = link % 2;
      const Index face = shifted(near.cell, c, side);
      if ((side != 0 || near.reach[c] != 1) && !cut.grid.is_pressure_face(c, face[c])) continue;
      velocity[c][cut.grid.offset(face)] +=
          (1 - cut.mobility(near, c, side)) *
          (cut.slope(cut.change_of(potential), near.cell, c, side) -
           static_cast<Real>(cut.iteration->bulk_change[c]));
    }
  }
};

// Subtracts that gradient, and adds the change to the carried pressure. Launch over
// Grid::projected_cells().
template <class Real>
struct FinishProjection {
  Grid<Real> grid;
  Mask mask;
  PressureImpulse<Real> guess;
  const Iteration* iteration;
  const Real* potential;  // with ghosts
  Components<Real> velocity;
  Real* pressure;      // the guess's own; null to leave it
  double share;        // of the usual step, in which the change has come about
  Real* to_be_zeroed;  // optional

  SQUALL_INLINE void operator()(const Index& cell) const {
    const std::int64_t at = grid.offset(cell);
    std::array<Real, 3> values{};  // all loads come first, so that they overlap
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!grid.spans(c)) continue;
      values[c] = velocity[c][at] -
                  projection(potential[at], potential[at + grid.offset(along(c, -1))],
                             grid.axis[c].inv_gap[cell[c]],
                             static_cast<Real>(guess.bulk(c) + iteration->bulk_change[c]));
    }
    const unsigned bits = mask.bits[at];
    if (pressure != nullptr) {
      pressure[at] += (potential[at] - guess.potential(at)) *
                      static_cast<Real>(1 / (share * guess.carried->clock.usual_dt));
    }
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (grid.spans(c)) velocity[c][at] = (bits & Mask::face(c)) != 0 ? 0 : values[c];
    }
    if (to_be_zeroed != nullptr) to_be_zeroed[at] = 0;
  }
};

// The same for the bulk flow. Launch over a single cell.
struct FinishBulkChange {
  Control* control;
  const Iteration* iteration;
  double share;  // as above; 0 to leave the acceleration

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    control->bulk_correction = {};
    control->pressure_solves += iteration->solves;
    for (int c = 0; c < 3 && share > 0; ++c) {
      control->bulk_acceleration[c] +=
          iteration->bulk_change[c] / (share * control->clock.usual_dt);
    }
  }
};

// Makes the impulse the potential of a stage that is not projected. Launch over the slab.
template <class Real>
struct CarryImpulse {
  Strides strides;
  PressureImpulse<Real> impulse;
  Real* potential;
  Control* control;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const std::int64_t at = strides(cell);
    potential[at] = impulse.potential(at);
    for (int c = 0; c < 3 && at == 0; ++c) control->bulk_correction[c] = impulse.bulk(c);
  }
};

// Subtracts the impulse from a velocity, or with a sign of -1 gives it back. Launch over the slab.
template <class Real>
struct ApplyImpulse {
  Grid<Real> grid;
  PressureImpulse<Real> impulse;
  Real sign;
  Components<Real> velocity;

  SQUALL_INLINE void operator()(const Index& cell) const {
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (grid.spans(c)) velocity[c][grid.offset(cell)] -= sign * impulse.taken(grid, c, cell);
    }
  }
};

}  // namespace squall

// The immersed-boundary forcing, and the loads on bodies. A stage ignores the bodies, and is then
// corrected at the points in and beside them. Each kernel is launched over a List of BodyCells.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/immersed/body_cell.hpp"
#include "kernels/momentum/projection.hpp"
#include "kernels/momentum/stage.hpp"

namespace squall {

// The weight of the body's value at a point: w = dt nu K / (1 + dt nu K), with K the wall
// coefficient. This is implicit Euler for du/dt = -nu K (u - u_wall), so K never limits the step.
template <class Real>
SQUALL_INLINE Real body_weight(float wall_coefficient, Real diffusivity, double duration) {
  if (wall_coefficient == BodyCell::solid) return 1;
  const Real stiffness = static_cast<Real>(duration) * diffusivity * wall_coefficient;
  return stiffness / (1 + stiffness);
}

// (1 - w) result + w goal, with w = `share`. If the stage yields an increment or a rate, `goal` is
// first converted to one, counted from the point's value at the `start` of the stage.
template <class Real>
SQUALL_INLINE Real held(Real result, Real share, Real start, Real goal,
                        const StageInterval& interval) {
  if (interval.result != StageInterval::Result::state) goal -= start;
  if (interval.gives_rate()) goal /= static_cast<Real>(interval.duration());
  return (1 - share) * result + share * goal;
}

// Forces the velocity towards dt grad p, which the projection reduces to zero if the pressure does
// not change. The slip left by the last projection is removed over a stage of the usual length:
// removing all of it in a much shorter stage would need a pressure of slip / dt.
template <class Real>
struct ImposeBodyVelocity {
  Grid<Real> grid;
  const BodyCell* cells;
  Real viscosity;
  CarriedPressure<Real> pressure;
  Unprojected<Real> current;  // its potential is null if the velocity is projected already
  Components<Real> next;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const BodyCell& near = cells[List::item(launched)];
    const std::int64_t at = grid.offset(near.cell);
    const StageInterval& interval = pressure.interval;
    const Clock& clock = interval.control->clock;
    const auto slip_kept =
        static_cast<Real>(interval.from == interval.to ? 0 : 1 - clock.dt / clock.usual_dt);
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (near.wall_coefficient[c] == 0) continue;
      const Real start = current.potential == nullptr ? current.velocity[c][at]
                                                      : current.projected(grid, c, near.cell);
      const Real impulse = interval.result == StageInterval::Result::increment
                               ? 0
                               : pressure.impulse(grid, c, near.cell);
      next[c][at] = held(
          next[c][at], body_weight(near.wall_coefficient[c], viscosity, interval.usual_duration()),
          start, impulse + slip_kept * start, interval);
    }
  }
};

template <class Real>
struct RetakeDivergenceAtBodies {
  RetakeDivergence<Real> retake;
  const BodyCell* cells;

  SQUALL_INLINE void operator()(const Index& launched) const {
    retake(cells[List::item(launched)].cell);
  }
};

// The BodyCells that belong to one body.
struct BodyPart {
  const BodyCell* cells = nullptr;       // of all bodies
  const std::int64_t* chosen = nullptr;  // indices into `cells`
  List list;
  std::uint16_t body = 0;

  [[nodiscard]] SQUALL_INLINE const BodyCell& operator[](const Index& launched) const {
    return cells[chosen[List::item(launched)]];
  }
};

struct Load {
  std::array<double, 3> force{};
  std::array<double, 3> moment{};  // component d is force[d + 2] * arm[d + 1] - ..., cyclically
  double dissipation = 0;          // between the last fluid points and the surface

  SQUALL_INLINE void merge(const Load& other) {
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      force[c] += other.force[c];
      moment[c] += other.moment[c];
    }
    dissipation += other.dissipation;
  }
};

// The load on one body: the momentum per unit time that ImposeBodyVelocity removes from the fluid.
// It is the sum of two runs: with the unconstrained `tendency`, then with the resulting `pressure`.
// Body forces inside the body, and the pressure of dry cells, are not the fluid's and are left out.
template <class Real>
struct LoadReduction {
  using Accumulator = Load;

  Grid<Real> grid;
  MomentumEquation<Real> equation;
  BodyPart part;
  std::array<double, 3> center;
  std::array<double, 3> period;  // 0 along an axis that is not periodic
  Unprojected<Real> state;
  StageInterval interval;

  Components<const Real> tendency{};
  const Real* pressure = nullptr;  // with ghosts
  double level = 0;
  std::array<double, 3> bulk_acceleration{};

  [[nodiscard]] Region region() const { return part.list.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const BodyCell& near = part[launched];
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (near.wall_coefficient[c] == 0 || near.body[c] != part.body) continue;
      const double acceleration = pressure == nullptr ? of_flow(near, c) : of_pressure(near, c);
      const double size = volume(grid.spacings(near.cell), c);
      const double taken =
          acceleration * size *
          body_weight(near.wall_coefficient[c], equation.viscosity[c], interval.usual_duration());
      const double force = taken - (near.is_inside(c) ? size * of_body_forces(near, c) : 0);
      sums.force[c] += force;
      sums.moment[(c + 1) % 3] += force * arm(near.cell, (c + 2) % 3);
      sums.moment[(c + 2) % 3] -= force * arm(near.cell, (c + 1) % 3);
      if (!near.is_solid(c)) sums.dissipation += taken * state.projected(grid, c, near.cell);
    }
  }

 private:
  [[nodiscard]] SQUALL_INLINE double of_flow(const BodyCell& near, int c) const {
    const double whole = tendency[c][grid.offset(near.cell)];
    if (near.is_solid(c)) return whole;
    return whole + state.projected(grid, c, near.cell) / interval.usual_duration();
  }

  [[nodiscard]] SQUALL_INLINE double of_body_forces(const BodyCell& near, int c) const {
    if (pressure != nullptr) return bulk_acceleration[c];
    const ProjectingStencil<Real> u{grid, state, near.cell};
    const SumOfProducts& forcing = equation.forcing[c];
    return body_force<Forces::any>(grid, equation, u, c, near.cell) +
           (forcing.template value<Real>(u, c, near.cell) - static_cast<Real>(forcing.constant));
  }

  [[nodiscard]] SQUALL_INLINE double of_pressure(const BodyCell& near, int c) const {
    const Real* own = pressure + grid.offset(near.cell);
    return -projection<double>(near.is_dry(centre_point) ? level : *own,
                               near.is_dry(c) ? level : own[grid.offset(along(c, -1))],
                               grid.axis[c].inv_gap[near.cell[c]], bulk_acceleration[c]);
  }

  // The lever arm along axis d: from the nearest periodic image of `center` to the cell's centre.
  [[nodiscard]] SQUALL_INLINE double arm(const Index& cell, int d) const {
    const double length = grid.axis[d].centre[cell[d]] - center[d];
    return period[d] > 0 ? length - period[d] * std::round(length / period[d]) : length;
  }
};

}  // namespace squall

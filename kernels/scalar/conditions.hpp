// A scalar's conditions on bodies, its integrals, and its fluxes through bodies and boundaries.
#pragma once

#include <array>
#include <limits>

#include "kernels/boundary/open_faces.hpp"
#include "kernels/diagnostics/integrals.hpp"
#include "kernels/immersed/forcing.hpp"
#include "kernels/scalar/stage.hpp"

namespace squall {

// A body's value is imposed as its velocity is. Its gradient comes as a source in the cells whose
// faces it blocks. Launch over the list of cells.
template <class Real>
struct ImposeBodyScalar {
  ScalarStage<Real> stage;
  const BodyCell* cells;
  const BoundaryCondition* conditions;  // by body
  Real diffusivity;
  StageInterval interval;

  // The flux into the fluid through the cell's blocked faces.
  [[nodiscard]] SQUALL_INLINE Real influx(const BodyCell& near) const {
    const BoundaryCondition& condition = conditions[near.area_body];
    if (near.area == 0 || condition.is_dirichlet()) return 0;
    const Variables here = stage.grid.variables(no_component, near.cell, interval.start());
    return diffusivity * near.area * static_cast<Real>(condition.amount(here));
  }

  [[nodiscard]] SQUALL_INLINE Real hold(const BodyCell& near, Real result) const {
    const float wall_coefficient = near.wall_coefficient[centre_point];
    const BoundaryCondition& condition = conditions[near.body[centre_point]];
    if (wall_coefficient == 0 || !condition.is_dirichlet()) return result;
    const double goal =
        condition.amount(stage.grid.variables(no_component, near.cell, interval.end()));
    return held(result, body_weight(wall_coefficient, diffusivity, interval.duration()),
                stage.current[stage.grid.offset(near.cell)], static_cast<Real>(goal), interval);
  }

  SQUALL_INLINE void operator()(const Index& launched) const {
    const BodyCell& near = cells[List::item(launched)];
    const std::int64_t at = stage.grid.offset(near.cell);
    const Real gain = static_cast<Real>(stage.control->clock.dt) * influx(near) /
                      volume(stage.grid.spacings(near.cell), no_component);
    if (stage.increment != nullptr) stage.increment[at] += gain;
    stage.next[at] = hold(near, stage.next[at] + stage.weights.tendency * gain);
  }
};

struct ScalarSums {
  double integral = 0;
  double volume = 0;
  double highest = -std::numeric_limits<double>::infinity();
  double lowest_negated = highest;
  ArgMax worst;  // of the magnitude

  SQUALL_INLINE void merge(const ScalarSums& other) {
    integral += other.integral;
    volume += other.volume;
    highest = larger(highest, other.highest);
    lowest_negated = larger(lowest_negated, other.lowest_negated);
    worst.merge(other.worst);
  }
};

// A scalar's integral and extremes over the fluid.
template <class Real>
struct ScalarReduction {
  using Accumulator = ScalarSums;

  Grid<Real> grid;
  Mask mask;
  const Real* field;

  [[nodiscard]] Region region() const { return grid.layout.interior(); }

  SQUALL_INLINE void operator()(const Index& cell, int /*box*/, Accumulator& sums) const {
    if (mask.has(Mask::inert, grid.offset(cell))) return;
    const double value = field[grid.offset(cell)];
    const double size = volume(grid.spacings(cell), no_component);
    sums.merge(
        {value * size, size, value, -value, ArgMax::of(magnitude_bits(value), grid.label(cell))});
  }
};

// Integrals of the flux into the fluid, by face 2 d + side.
struct BoundaryFluxes {
  std::array<double, 6> diffusive{};
  std::array<double, 6> advective{};

  SQUALL_INLINE void merge(const BoundaryFluxes& other) {
    SQUALL_UNROLL
    for (int face = 0; face < 6; ++face) {
      diffusive[face] += other.diffusive[face];
      advective[face] += other.advective[face];
    }
  }
};

template <class Real>
struct BoundaryFluxReduction {
  using Accumulator = BoundaryFluxes;

  ScalarStage<Real> stage;
  double offset;  // of the scalar, which its field lacks

  [[nodiscard]] Region region() const {
    return stage.grid.boundary_cells([](int /*d*/, int /*side*/) { return true; });
  }

  SQUALL_INLINE void operator()(const Index& cell, int box, Accumulator& sums) const {
    const Grid<Real>& grid = stage.grid;
    const BoundaryFace end(cell, box);
    const ScalarFace<Real> face = AnyScalarTerms::face(stage, end.d, end.face());
    const double inwards = -end.outwards() * face_area(grid.spacings(cell), end.d);
    const double own =
        stage.flow.projected(grid, end.d, end.face()) * (stage.current[grid.offset(cell)] + offset);
    sums.diffusive[box] += inwards * face.diffused;
    sums.advective[box] +=
        inwards * (own + (end.side == 0 ? face.advected_less_above : face.advected_less_below));
  }
};

struct Sum {
  double value = 0;

  SQUALL_INLINE void merge(const Sum& other) { value += other.value; }
};

// What one body adds to the scalar in unit time, from the tendency before ImposeBodyScalar.
template <class Real>
struct BodyFluxReduction {
  using Accumulator = Sum;

  ImposeBodyScalar<Real> bodies;
  BodyPart part;

  [[nodiscard]] Region region() const { return part.list.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const ScalarStage<Real>& stage = bodies.stage;
    const BodyCell& near = part[launched];
    const Real size = volume(stage.grid.spacings(near.cell), no_component);
    const Real influx = bodies.influx(near);
    if (near.area_body == part.body) sums.value += influx;
    if (near.body[centre_point] != part.body || !bodies.conditions[part.body].is_dirichlet())
      return;
    const Real free = stage.next[stage.grid.offset(near.cell)] + influx / size;
    const Real change =
        near.is_solid(centre_point) ? scalar_source(stage, near.cell) : bodies.hold(near, free);
    sums.value += (change - free) * size;
  }
};

}  // namespace squall

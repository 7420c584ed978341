// The loads of the flow on a moving body, about its pivot and over the fluid's density.
#pragma once

#include <cstdint>

#include "kernels/immersed/cut_operator.hpp"
#include "kernels/motion/momentum.hpp"

namespace squall {

// The load of a unit force along axis c, from that lower face of the band's cell n. It acts on the
// wall below the face.
template <class Real>
SQUALL_INLINE Screw lever_of(const Grid<Real>& grid, const Band& band, std::int64_t n, int c) {
  const MovingCut& cut = band.moving.cuts[n];
  const Index cell = band.cells[n].cell;
  Point arm = band.moving.placements[cut.body].arm(grid, cell);
  arm[c] -= grid.axis[c].width[cell[c]] / 2;
  add_to(arm, {cut.normal[0], cut.normal[1], cut.normal[2]}, -band.moving.nodes.middle(c, cell));
  return Screw::acting_at(arm, unit_vector(c));
}

// The WallFrictions on one body. The mass is by freedom.
struct FrictionSums {
  Screw load{};
  Screw mass{};

  SQUALL_INLINE void merge(const FrictionSums& other) {
    load.merge(other.load);
    mass.merge(other.mass);
  }
};

template <class Real>
struct FrictionReduction {
  using Accumulator = FrictionSums;

  Grid<Real> grid;
  Band band;
  const WallFriction<Real>* frictions;
  bool with_carried;
  int body;

  [[nodiscard]] Region region() const { return band.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const std::int64_t n = List::item(launched);
    if (band.moving.cuts[n].body != body || !band.moving.cuts[n].is_beside) return;
    for (int c = 0; c < 3; ++c) {
      if (!grid.spans(c)) continue;
      const WallFriction<Real> friction = frictions[c * band.count + n];
      const Screw lever = lever_of(grid, band, n, c);
      const double size = volume(grid.spacings(band.cells[n].cell), c);
      sums.load.merge(lever, (friction.force - (with_carried ? 0 : friction.carried)) * size);
      for (int m = 0; m < 6; ++m) sums.mass[m] += friction.mass * size * lever[m] * lever[m];
    }
  }
};

// The load on one body of a pressure, or of a projection's change of the potential.
enum class Pushing : std::uint8_t { pressure, change, change_over_guess };

template <class Real>
struct PushReduction {
  using Accumulator = Screw;

  CutOperator<Real> cut;
  const Real* field;
  Pushing kind;
  double level;                         // to be taken from the field
  const WallFriction<Real>* frictions;  // optional: their carried part is added
  int body;
  // The carried pressure counts from that of the pressure faces, which a piston feels too. This is
  // their pressure as a function of time, and the fraction of the step at which it is taken.
  Formula lacking{};
  double fraction = 0;

  [[nodiscard]] Region region() const { return cut.band.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const std::int64_t n = List::item(launched);
    const MovingCut& wall = cut.band.moving.cuts[n];
    if (wall.body != body || !wall.is_beside) return;
    const BandCell& near = cut.band.cells[n];
    const std::int64_t at = cut.grid.offset(near.cell);
    Variables when{};
    if (lacking.varies()) when[time_variable] = cut.guess.step->clock.at(fraction);
    const double value =
        (kind == Pushing::change_over_guess ? cut.change_of(field)(at) : field[at]) - level +
        lacking(when);
    sums.merge(
        Screw::acting_at(cut.band.moving.placements[body].arm(cut.grid, near.cell),
                         kind == Pushing::pressure ? wall.area_vector() : cut.yielding_area(n)),
        -value * cut.size_of(near));
    for (int c = 0; c < 3 && frictions != nullptr; ++c) {
      if (cut.grid.spans(c))
        sums.merge(lever_of(cut.grid, cut.band, n, c),
                   frictions[c * cut.band.count + n].carried * cut.size_of(near, c));
    }
  }
};

}  // namespace squall

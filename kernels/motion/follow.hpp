// Carries a stage's result from the geometry of its start to that of its end.
#pragma once

#include "kernels/immersed/momentum.hpp"
#include "kernels/motion/wall_profile.hpp"

namespace squall {

// Gives a cell that a wall has uncovered the mean of those beside it. Launch over the band.
template <class Real>
struct FillFromNeighbours {
  Grid<Real> grid;
  Band band;
  Mask mask;
  const Real* source;  // with ghosts; only its other cells are read
  Real* field;
  Real* kept;  // optional: a register that later stages read
  bool keeps_increment;
  ShareField volumes{};
  float least_share = 0;  // if given, the slivers with less fluid than this are filled instead

  [[nodiscard]] SQUALL_INLINE bool is_filled(std::int64_t at) const {
    if (least_share == 0) return mask.has(Mask::fresh, at);
    return mask.has(Mask::moving, at) && volumes[at] < least_share;
  }

  SQUALL_INLINE void operator()(const Index& launched) const {
    const Index cell = band.cells[List::item(launched)].cell;
    const std::int64_t at = grid.offset(cell);
    if (!is_filled(at)) return;
    const int rows = grid.spans(1) ? 1 : 0;
    Real sum = 0;
    Real weights = 0;
    for (int corner = 0; corner < 27; ++corner) {
      const Index offset{corner % 3 - 1, corner / 3 % 3 - 1, corner / 9 - 1};
      const Index other{cell[0] + offset[0], cell[1] + offset[1], cell[2] + offset[2]};
      if (std::abs(offset[1]) > rows || is_filled(grid.offset(other)) ||
          mask.has(Mask::dry, grid.offset(other)))
        continue;
      // The shares of the faces towards it, which keep out the far side of a thin part. One that
      // shares no face counts only where no other is found.
      Real weight = Real{1e3};
      for (int d = 0; d < 3; ++d) {
        if (offset[d] == 0) continue;
        weight *= Real{1e-3} *
                  band.apertures[d].values[grid.offset(shifted(cell, d, (offset[d] + 1) / 2))];
      }
      sum += weight * source[grid.offset(image(grid, other))];
      weights += weight;
    }
    field[at] = weights > 0 ? sum / weights : source[at];
    if (kept != nullptr) kept[at] = keeps_increment ? 0 : field[at];
  }
};

template <class Real>
struct FollowedFace {
  Real next = 0;
  Real kept = 0;
  bool has_changed = false;
};

// The part of a face that stays open keeps its velocity, moved along the wall's profile to the new
// centroid. The part that is uncovered takes the profile's value. Both passes are launched over
// Band::with_dry_cells(): the first finds the results, and the second puts them in place.
template <class Real>
struct FollowWalls {
  BandFlow<Real> flow;  // the stage's current velocity, and the new band
  NodeField before;
  const Placement* placements_before;
  PressureImpulse<Real> impulse;
  StageInterval interval;
  Components<Real> next;
  Components<Real> kept;  // optional, as above
  bool keeps_increment;
  FollowedFace<Real>* results;
  bool places;  // whether this is the second pass

  SQUALL_INLINE void operator()(const Index& launched) const {
    const Grid<Real>& grid = flow.grid;
    const Band& band = flow.band;
    const std::int64_t n = List::item(launched);
    const bool is_dry = n >= band.count;
    if (is_dry ? !places : band.moving.cuts[n].body < 0) return;
    const Index cell = is_dry ? band.dry_cells[n - band.count].cell : band.cells[n].cell;
    SQUALL_NO_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (!grid.spans(c) || grid.is_boundary_face(c, cell[c])) continue;
      if (!places) {
        results[c * band.count + n] = follow(c, band.cells[n], band.moving.cuts[n].body);
        continue;
      }
      const FollowedFace<Real> result =
          is_dry ? FollowedFace<Real>{0, 0, true} : results[c * band.count + n];
      if (!result.has_changed) continue;
      next[c][grid.offset(cell)] = result.next + impulse.taken(grid, c, cell);
      if (kept[c] != nullptr) kept[c][grid.offset(cell)] = result.kept;
    }
  }

  [[nodiscard]] SQUALL_INLINE FollowedFace<Real> follow(int c, const BandCell& near,
                                                        int body) const {
    const Index cell = near.cell;
    const Grid<Real>& grid = flow.grid;
    const MovingBand& moving = flow.band.moving;
    const std::int64_t at = grid.offset(cell);
    const Real aperture = flow.band.apertures[c].values[at];
    if (aperture == 0) return {0, 0, true};
    const FaceCut was = before.face(c, cell);
    const FaceCut now = moving.nodes.face(c, cell);
    if (was.open == now.open && was.lift() == now.lift()) return {};

    const Placement& earlier = placements_before[body];
    const RigidStencil<Real> wall(earlier.velocity, earlier.arm(grid, cell), grid.spacings(cell));
    const WallProfile profile(grid, before, moving.fixed,
                              ProjectingStencil<Real>{grid, flow.state, cell}, wall, c, cell,
                              near.holding(c, impulse.viscosity));
    const Placement& later = moving.placements[body];
    const auto wall_speed = static_cast<Real>(later.velocity.at(later.arm(grid, cell))[c]);

    // The flux that stays is this share of the old one.
    const Real staying = was.open > now.open ? now.open / was.open : 1;
    const Real uncovered = std::fmax(aperture * (1 - was.open / now.open), Real{0});
    const Real shift = (aperture - uncovered) *
                       static_cast<Real>(profile.gain(now.depth, now.lift() - was.lift()));
    const Real fresh = wall_speed + static_cast<Real>(profile.at(now.depth));
    const Real flux = was.open == 0 ? 0 : next[c][at] - impulse.taken(grid, c, cell);
    FollowedFace<Real> result{staying * flux + shift + uncovered * fresh, 0, true};
    if (kept[c] == nullptr) return result;
    // What the velocity there would have gained in a whole step.
    const Real increment =
        (wall_speed - wall(c, here()) +
         static_cast<Real>(profile.gain(now.depth, now.distance - was.distance))) /
        static_cast<Real>(interval.to - interval.from);
    result.kept = (was.open == 0 ? 0 : staying * kept[c][at]) +
                  (keeps_increment
                       ? uncovered * increment
                       : shift + uncovered * (fresh - static_cast<Real>(interval.to) * increment));
    return result;
  }
};

}  // namespace squall

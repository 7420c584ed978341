// Boundary conditions, imposed through ghost cells so that no stencil needs a branch.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/momentum/stencil.hpp"
#include "kernels/time/control.hpp"

namespace squall {

// A closed end of the domain. Fluid takes on its velocity, as at an inflow too, or is free of it.
struct Wall {
  bool sticks = false;
  std::array<Formula, 3> velocity;
};

using Walls = std::array<std::array<Wall, 2>, 3>;  // [axis][side]

// Component c of the velocity of the wall on one side of axis d, beside `cell`.
template <bool MayVary = true, class Real>
SQUALL_INLINE Real wall_velocity(const Grid<Real>& grid, const Walls& walls, int c, int d, int side,
                                 const Index& cell, double time) {
  const Formula& velocity = walls[d][side].velocity[c];
  if (!MayVary || !velocity.varies()) return static_cast<Real>(velocity.constant);
  return static_cast<Real>(velocity(grid.on_end(c, d, side, cell, time)));
}

template <class Real>
Region beside_walls(const Grid<Real>& grid, const Walls& walls) {
  return grid.boundary_cells([&](int d, int side) { return walls[d][side].sticks; });
}

// The cell of this slab, or of a plane received from a neighbour, that a ghost copies or mirrors.
template <class Real>
SQUALL_INLINE Index image(const Grid<Real>& grid, Index cell) {
  SQUALL_UNROLL
  for (int d = 0; d < 3; ++d) {
    const int n = grid.cells(d);
    const int i = cell[d];
    if (i >= 0 && i < n) continue;
    const Edge edge = i < 0 ? grid.axis[d].edge[0] : grid.axis[d].edge[1];
    if (edge == Edge::wrap) cell[d] = i < 0 ? std::max(i + n, 0) : std::min(i - n, n - 1);
    if (edge == Edge::physical)
      cell[d] = i < 0 ? std::min(-1 - i, n - 1) : std::max(2 * n - 1 - i, 0);
  }
  return cell;
}

// The ghosts that this slab fills itself: two layers below, and `above` layers above.
template <class Real>
Region ghost_shell(const Grid<Real>& grid, int above, bool beyond_rows = true) {
  Box inside = grid.layout.with_ghosts(ghost_width, above);
  if (!beyond_rows) inside = inside.with(0, 0, grid.cells(0));
  Region shell;
  for (int d = 2; d >= 0; --d) {
    if (!grid.spans(d)) continue;
    if (grid.axis[d].edge[0] != Edge::neighbour) {
      shell.add(inside.with(d, inside.low[d], 0));
      inside.low[d] = 0;
    }
    if (grid.axis[d].edge[1] != Edge::neighbour) {
      shell.add(inside.with(d, grid.cells(d), inside.high[d]));
      inside.high[d] = grid.cells(d);
    }
  }
  return shell;
}

// For a shell with one layer above; the outer layer below is for the potential alone.
// Every ghost, edges and corners too, follows from interior values alone, so the order is free.
// Walls that vary need the interpreter, whose registers would halve the speed of all others.
template <class Real, bool WallsVary>
struct FillGhosts {
  Grid<Real> grid;
  Walls walls;
  Components<Real> velocity;  // unprojected; optional
  Real* potential;
  const Control* control;
  double fraction;  // of the step, at which the velocity holds

  SQUALL_INLINE void operator()(const Index& ghost) const {
    const Index source = image(grid, ghost);
    const Real mirrored = potential[grid.offset(source)];
    const bool has_velocity =
        velocity[0] != nullptr && std::min({ghost[0], ghost[1], ghost[2]}) >= -1;
    std::array<Real, 3> values{};  // all loads come first, so that they overlap
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (has_velocity && grid.spans(c) && !grid.is_shut(c, ghost[c])) {
        values[c] = ghost_velocity(c, ghost, source);
      }
    }
    potential[grid.offset(ghost)] = mirrored;
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (has_velocity && grid.spans(c)) velocity[c][grid.offset(ghost)] = values[c];
    }
  }

  // Across a wall the projected velocity is 2 U - u. The ghost also holds what the projection will
  // take from it, which is what it takes from the source.
  [[nodiscard]] SQUALL_INLINE Real ghost_velocity(int c, const Index& ghost, Index source) const {
    const bool on_opening = grid.is_open(c, ghost[c]);
    if (on_opening) source[c] = ghost[c];
    const Real inner = velocity[c][grid.offset(source)];
    Real sign = 1;
    Real from_walls = 0;
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      const int side = ghost[d] < source[d] ? 0 : 1;
      if (d == c || ghost[d] == source[d] || !walls[d][side].sticks) continue;
      const double time = control->clock.at(fraction);
      from_walls += 2 * sign * wall_velocity<WallsVary>(grid, walls, c, d, side, source, time);
      sign = -sign;
    }
    if (sign > 0 || on_opening) return from_walls + sign * inner;
    const Real taken = projection(
        potential[grid.offset(source)], potential[grid.offset(image(grid, shifted(source, c, -1)))],
        grid.axis[c].inv_gap[source[c]], static_cast<Real>(control->bulk_correction[c]));
    return from_walls - (inner - taken) + taken;
  }
};

}  // namespace squall

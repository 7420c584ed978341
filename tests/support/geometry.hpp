// What the tests of geometry share.
#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "solver/immersed/voxelisation.hpp"
#include "tests/support/case_text.hpp"

namespace squall::test {

inline constexpr double pi = std::numbers::pi;

// The unit square or cube, with walls all round and n cells along each axis.
inline LoadedCase load_unit_box(int dimensions, int n, Overrides overrides) {
  std::string mesh = "[mesh]\n";
  std::string boundary = "[boundary]\n";
  for (int axis = 0; axis < dimensions; ++axis) {
    const std::string name = axis_names[axis];
    mesh += name + " = { range = [0, 1], cells = " + std::to_string(n) + " }\n";
    boundary += name + " = \"wall\"\n";
  }
  return parse_case(mesh + boundary + "[fluid]\nviscosity = 1\n[time]\nend = 1\n", "box",
                    overrides);
}

inline Case unit_box(int dimensions, int n, const Overrides& overrides) {
  return load_unit_box(dimensions, n, overrides).setup;
}

inline Overrides stretched(int dimensions, Overrides overrides) {
  overrides.insert(overrides.end(), {"mesh.x.map=s*(2+s)/3", "mesh.y.map=s*(3-s)/2"});
  if (dimensions == 3) overrides.emplace_back("mesh.z.map=s*(4+s)/5");
  return overrides;
}

inline VoxelisedBodies voxelised(const Case& setup) {
  const Axes axes(setup);
  return voxelise_bodies(setup, axes, Slab(axes, 0, 1));
}

inline double area_of(const VoxelisedBodies& bodies, std::uint16_t body = 0) {
  double area = 0;
  for (const BodyCell& cell : bodies.cells) area += cell.area_body == body ? cell.area : 0;
  return area;
}

// Of a face, by the user's axis, or of the centre, for any other number.
inline Point position_of(const Mesh& mesh, const Index& cell, int face) {
  Point at{};
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    const double low = mesh.faces[axis][cell[axis]];
    at[axis] = axis == face ? low : std::midpoint(low, mesh.faces[axis][cell[axis] + 1]);
  }
  return at;
}

// The solid points are the same, and the wall_coefficient of the others to a share of `tolerance`.
inline void expect_same_cells(const VoxelisedBodies& a, const VoxelisedBodies& b,
                              double tolerance) {
  ASSERT_EQ(a.cells.size(), b.cells.size());
  for (std::size_t n = 0; n < a.cells.size(); ++n) {
    const BodyCell& p = a.cells[n];
    const BodyCell& q = b.cells[n];
    ASSERT_EQ(std::tie(p.cell, p.blocked, p.dry), std::tie(q.cell, q.blocked, q.dry));
    for (int point = 0; point < 4; ++point) {
      ASSERT_EQ(p.is_solid(point), q.is_solid(point));
      if (p.is_solid(point)) continue;
      ASSERT_NEAR(p.wall_coefficient[point], q.wall_coefficient[point],
                  tolerance * (1 + p.wall_coefficient[point]));
    }
  }
  EXPECT_NEAR(a.volume, b.volume, 1e-12 + tolerance * a.volume);
}

// Whether open faces lead from the first cell of a mesh without periodic axes to the last.
inline bool corners_are_joined(const Case& setup) {
  const Axes axes(setup);
  const Strides strides{axes.cells[0], axes.cells[0] * axes.cells[1]};
  std::vector<unsigned> blocked(volume(axes.cells));
  for (const BodyCell& cell : voxelised(setup).cells) blocked[strides(cell.cell)] = cell.blocked;
  std::vector<bool> reached(blocked.size());
  for (std::vector<Index> front{Index{}}; !front.empty();) {
    const Index cell = front.back();
    front.pop_back();
    for (int face = 0; face < 6; ++face) {
      const int d = face / 2;
      const Index next = shifted(cell, d, face % 2 == 0 ? -1 : 1);
      if (next[d] < 0 || next[d] == axes.cells[d] || reached[strides(next)]) continue;
      if ((blocked[strides(cell)] >> face & 1U) != 0) continue;
      reached[strides(next)] = true;
      front.push_back(next);
    }
  }
  return reached.back();
}

}  // namespace squall::test

#include "solver/boundary/outlet_numbers.hpp"

#include <fmt/core.h>

#include "solver/boundary/hydrostatics.hpp"
#include "solver/errors.hpp"
#include "solver/geometry/algorithms.hpp"
#include "solver/geometry/measures.hpp"
#include "solver/immersed/voxelisation.hpp"

namespace squall {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Numbers the connected parts of the outflow 2 d + side from `count` on. Two cells beside the
// outflow are connected if the face between them and both their faces on the outflow are open.
Bytes number_parts(const Case& setup, const Axes& axes, int face, int& count) {
  const int normal = face / 2;
  const int i = face % 2 * (axes.cells[normal] - 1);
  const Index layer = OutletNumbers::layer(axes.cells, normal);
  const auto place = [&](const Index& cell) {
    return static_cast<std::uint32_t>(OutletNumbers::place(layer, normal, cell));
  };
  Bytes blocked(volume(layer));
  const Box cells = Box{.high = axes.cells}.with(normal, i, i + 1);
  for (const BodyCell& near : voxelise_bodies(setup, axes, cells).cells) {
    blocked[place(near.cell)] = near.blocked;
  }
  const auto is_open = [&](std::uint32_t n, int bit) { return (blocked[n] >> bit & 1U) == 0; };

  UnionFind parts(blocked.size());
  for (std::uint32_t n = 0; n < blocked.size(); ++n) {
    const Index cell = unflatten(n, layer);
    for (const int d : {(normal + 1) % 3, (normal + 2) % 3}) {
      if (cell[d] == 0 && !setup.is_periodic(axes.user[d])) continue;
      const std::uint32_t below = place(shifted(cell, d, cell[d] == 0 ? layer[d] - 1 : -1));
      if (is_open(n, 2 * d) && is_open(n, face) && is_open(below, face)) parts.unite(n, below);
    }
  }
  Bytes numbers(blocked.size(), OutletNumbers::none);
  for (std::uint32_t n = 0; n < numbers.size(); ++n) {
    if (!is_open(n, face)) continue;
    numbers[n] = parts.find(n) == n ? static_cast<std::uint8_t>(count++) : numbers[parts.find(n)];
  }
  return numbers;
}

void add_ambient_pressure(const Case& setup, const Axes& axes, int face, OutletMap& outlets) {
  const std::vector<double> pressure = hydrostatic_pressure(setup, axes, face);
  const Index layer = OutletNumbers::layer(axes.cells, face / 2);
  for (std::int64_t n = 0; n < volume(layer); ++n) {
    const int outlet = outlets.by_face[face][n];
    if (outlet == OutletNumbers::none) continue;
    const double area =
        face_area(setup.mesh, axes.to_user(unflatten(n, layer)), axes.user[face / 2]);
    outlets.ambient.integral[outlet] += pressure[n] * area;
    outlets.ambient.area[outlet] += area;
  }
}

}  // namespace

OutletMap number_outlets(const Case& setup, const Axes& axes) {
  OutletMap outlets;
  for (int face = 0; face < 6; ++face) {
    if (setup.boundary[axes.user[face / 2]][face % 2].kind != BoundaryKind::outflow) continue;
    outlets.by_face[face] = number_parts(setup, axes, face, outlets.count);
    if (outlets.count > most_outlets) {
      throw InputError(fmt::format(
          "the bodies cut the outflows into more than {} separate parts; end them short of the "
          "outflow, so that the streams rejoin",
          most_outlets));
    }
    add_ambient_pressure(setup, axes, face, outlets);
  }
  return outlets;
}

}  // namespace squall

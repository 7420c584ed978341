#include "solver/immersed/grid_lines.hpp"

#include <algorithm>
#include <cmath>

#include "solver/geometry/algorithms.hpp"

namespace squall {
namespace {

// Whether the line along that axis passes through the box.
bool meets(const Extent& box, int axis, const Point& through, int dimensions) {
  for (int other = 0; other < dimensions; ++other) {
    if (other != axis && (through[other] < box.min[other] || through[other] > box.max[other]))
      return false;
  }
  return true;
}

}  // namespace

GridLines::GridLines(const InternalMesh& mesh, const Scene& scene, const ThinParts& thin)
    : mesh_(mesh) {
  for (int d = 0; d < 3; ++d) {
    positions_[d] = tabulate(0, mesh.cells(d), [&](int i) { return mesh.axis[d].face(i); });
    positions_[d].push_back(mesh.axis[d].end(1));
  }
  Extent thin_parts = no_extent;
  for (int d = 0; d < 3; ++d) {
    if (mesh.spans(d)) thin_parts.include(cut_lines(scene, thin, no_extent, d));
  }
  for (int d = 0; d < 3 && !thin_parts.is_empty(); ++d) {
    // What is thickened past a periodic face comes back at the opposite one.
    const int axis = mesh.axes.user[d];
    const bool passes =
        thin_parts.min[axis] < positions_[d].front() || thin_parts.max[axis] > positions_[d].back();
    if (!passes || !mesh.axis[d].is_periodic()) continue;
    thin_parts.min[axis] = -never;
    thin_parts.max[axis] = never;
  }
  for (int d = 0; d < 3 && !thin_parts.is_empty(); ++d) {
    if (mesh.spans(d)) cut_lines(scene, thin, thin_parts, d);
  }
}

int GridLines::nodes(int d) const { return mesh_.cells(d) + (mesh_.axis[d].is_periodic() ? 0 : 1); }

double GridLines::in_nodes(int d, double position) const {
  const std::vector<double>& at = positions_[d];
  const int i = cell_at(at, position);
  const double place = i + (position - at[i]) / (at[i + 1] - at[i]);
  return std::abs(place - std::round(place)) < snap ? std::round(place) : place;
}

Extent GridLines::cut_lines(const Scene& scene, const ThinParts& thin, const Extent& thickened,
                            int d) {
  const int axis = mesh_.axes.user[d];
  const int a = (d + 1) % 3;
  const int b = (d + 2) % 3;
  std::vector<Family> layers(nodes(b));
  std::vector<Extent> found(nodes(b), no_extent);
  in_parallel(nodes(b), [&](std::int64_t n) {
    Family& layer = layers[n];
    Point through{};
    through[b] = positions_[b][n];
    for (int m = 0; m < nodes(a); ++m) {
      through[a] = positions_[a][m];
      const Point at = mesh_.to_user(through);
      const std::vector<Piece> pieces = meets(thickened, axis, at, mesh_.axes.is_2d ? 2 : 3)
                                            ? thin.thickened(axis, at)
                                            : scene.pieces(axis, at);
      if (thickened.is_empty()) found[n].include(thin.bounds_on(axis, at, pieces));
      for (const Piece& piece : pieces) {
        const Stretch stretch{
            in_nodes(d, piece.enter.at),
            in_nodes(d, piece.leave.at),
            {static_cast<float>(piece.enter.normal), static_cast<float>(piece.leave.normal)},
            piece.body};
        if (stretch.leave >= 0 && stretch.enter <= mesh_.cells(d))
          layer.stretches.push_back(stretch);
      }
      layer.starts.push_back(static_cast<std::uint32_t>(layer.stretches.size()));
    }
  });
  Family& all = families_[d] = {};
  for (const Family& layer : layers) {
    const std::uint32_t before = all.starts.back();
    for (const std::uint32_t end : std::span(layer.starts).subspan(1)) {
      all.starts.push_back(before + end);
    }
    all.stretches.insert(all.stretches.end(), layer.stretches.begin(), layer.stretches.end());
  }
  Extent bounds = no_extent;
  for (const Extent& some : found) bounds.include(some);
  return bounds;
}

std::span<const GridLines::Stretch> GridLines::line(int d, const Index& node) const {
  const int a = (d + 1) % 3;
  const int b = (d + 2) % 3;
  const std::int64_t n = node[a] % nodes(a) + std::int64_t{nodes(a)} * (node[b] % nodes(b));
  const Family& family = families_[d];
  return std::span(family.stretches)
      .subspan(family.starts[n], family.starts[n + 1] - family.starts[n]);
}

CellCorners GridLines::corners(const Index& cell) const {
  CellCorners found{.fluid = 255};
  for (int edge = 0; edge < 24; ++edge) {
    const int d = edge / 8;
    const int lower = edge % 8;
    const int upper = lower | 1 << d;
    if (lower == upper || !mesh_.spans(d)) continue;
    const auto along = line(d, sum_of(cell, {lower & 1, lower >> 1 & 1, lower >> 2}));
    const auto first_from = [&](int node) {
      return std::ranges::lower_bound(along, node, {}, &Stretch::leave);
    };
    for (const int corner : {lower, upper}) {
      const int node = (cell[d] + (corner >> d & 1)) % nodes(d);
      const auto holder = first_from(node);
      if (holder == along.end() || holder->enter > node) continue;
      found.fluid &= ~(1U << corner);
      found.body = holder->body;
    }
    const auto first = first_from(cell[d]);
    auto end = first;
    while (end != along.end() && end->enter <= cell[d] + 1) ++end;
    if (first == end) continue;
    const Stretch& last = end[-1];
    found.reach[lower][d] = {std::max(first->enter - cell[d], snap), first->normal[0], first->body,
                             false};
    found.reach[upper][d] = {std::max(cell[d] + 1 - last.leave, snap), last.normal[1], last.body,
                             false};
    found.body = first->body;
  }
  // A corner may be solid by a line along another axis alone.
  for (int edge = 0; edge < 24; ++edge) {
    EdgeFluid& reach = found.reach[edge % 8][edge / 8];
    if (reach.is_clear && !found.is_fluid(edge % 8 ^ 1 << edge / 8))
      reach = {1, 1, found.body, false};
  }
  return found;
}

std::vector<std::int64_t> GridLines::touched_cells() const {
  std::vector<std::int64_t> numbers;
  for (int d = 0; d < 3; ++d) {
    const int a = (d + 1) % 3;
    const int b = (d + 2) % 3;
    for (std::int64_t n = 0; n + 1 < std::ssize(families_[d].starts); ++n) {
      Index node{};
      node[a] = static_cast<int>(n % nodes(a));
      node[b] = static_cast<int>(n / nodes(a));
      const auto add_cells_at = [&](double place) {
        if (place < 0 || place > mesh_.cells(d)) return;
        const int edge = static_cast<int>(place);
        for_each_offset(mesh_, shifted({-1, -1, -1}, d, edge == place ? 0 : 1), {},
                        [&](const Index& by) {
                          const Index cell = sum_of(shifted(node, d, edge), by);
                          if (mesh_.holds(cell)) numbers.push_back(mesh_.number(mesh_.image(cell)));
                        });
      };
      for (const Stretch& stretch : line(d, node)) {
        add_cells_at(stretch.enter);
        add_cells_at(stretch.leave);
      }
    }
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

}  // namespace squall

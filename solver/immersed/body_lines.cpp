#include "solver/immersed/body_lines.hpp"

#include <algorithm>
#include <limits>

#include "solver/geometry/parallel.hpp"

namespace squall {
namespace {

// What the nearest surface on one side adds to the wall_coefficient of fluid station i.
PointState link_state(std::span<const Run> runs, const Stations& stations, int i, int side) {
  const double here = stations.at(i);
  auto run = std::ranges::upper_bound(runs, here, {}, [](const Run& r) { return r.enter.at; });
  if (run == (side == 0 ? runs.begin() : runs.end())) return {};
  if (side == 0) --run;
  const double surface = side == 0 ? run->leave.at : run->enter.at;
  if (side == 0 ? surface < stations.at(i - 1) : surface > stations.at(i + 1)) return {};
  const double lack = 1 / std::abs(surface - here) - stations.inverse_link(i, side);
  constexpr double most = std::numeric_limits<float>::max() / 8;
  return {static_cast<float>(std::clamp(lack / stations.length(i), 0.0, most)), run->body};
}

}  // namespace

BodyLines::BodyLines(const Case& setup, const Box& window) : setup_(setup), window_(window) {
  const Scene scene(setup);
  const int dimensions = setup.mesh.dimensions;
  for (int axis = 0; axis < 3; ++axis) {
    faces_.emplace_back(setup, axis, true);
    centres_.emplace_back(setup, axis, false);
    choose_indices(scene, axis);
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    for (int face = 0; face < dimensions; ++face) cut_lines(scene, face, axis);
    cut_lines(scene, centre_point, axis);
  }
}

void BodyLines::choose_indices(const Scene& scene, int axis) {
  const int n = setup_.mesh.cells(axis);
  slots_[axis].assign(n + 1, -1);
  for (int place = window_.low[axis] - 2; place <= window_.high[axis] + 2; ++place) {
    const int i = wrapped(shifted({}, axis, place))[axis];
    if (i < 0 || i > n || slots_[axis][i] >= 0) continue;
    // A cell is listed for the sake of its upper face, which may be a link away from one that a
    // body cuts.
    const Stations& faces = faces_[axis];
    const double to = i + 2 <= n ? faces.at(i + 2) : faces.at(n) + faces.at(1) - faces.at(0);
    const double from = faces.at(i - 1);
    const double more = (to - from) / 2;
    if (axis < setup_.mesh.dimensions && !scene.reaches(axis, from - more, to + more)) continue;
    slots_[axis][i] = static_cast<int>(indices_[axis].size());
    indices_[axis].push_back(i);
  }
}

void BodyLines::cut_lines(const Scene& scene, int point, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  const auto position = [&](int across, int slot) {
    return across < setup_.mesh.dimensions ? stations(point, across).at(indices_[across][slot]) : 0;
  };
  std::vector<std::vector<Run>>& lines = lines_[point][axis];
  const auto row = static_cast<int>(indices_[a].size());
  lines.resize(row * indices_[b].size());
  in_parallel(std::ssize(indices_[b]), [&](std::int64_t slot_b) {
    Point through{};
    through[b] = position(b, static_cast<int>(slot_b));
    for (int slot_a = 0; slot_a < row; ++slot_a) {
      through[a] = position(a, slot_a);
      lines[slot_b * row + slot_a] = stations(point, axis).runs(scene.pieces(axis, through));
    }
  });
}

std::vector<int> BodyLines::near_cells(int axis) const {
  std::vector<int> cells;
  for (int i = window_.low[axis]; i < window_.high[axis]; ++i) {
    if (slots_[axis][wrapped(shifted({}, axis, i))[axis]] >= 0) cells.push_back(i);
  }
  return cells;
}

Index BodyLines::wrapped(Index cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    const int n = setup_.mesh.cells(axis);
    if ((cell[axis] < 0 || cell[axis] >= n) && setup_.is_periodic(axis)) {
      cell[axis] = (cell[axis] % n + n) % n;
    }
  }
  return cell;
}

std::span<const Run> BodyLines::runs(int point, int axis, const Index& cell) const {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  const int slot_a = slots_[a][cell[a]];
  const int slot_b = slots_[b][cell[b]];
  if (slot_a < 0 || slot_b < 0) return {};
  return lines_[point][axis][slot_b * indices_[a].size() + slot_a];
}

PointState BodyLines::state(int point, const Index& cell) const {
  const Index home = wrapped(cell);
  const bool is_end = point != centre_point && !setup_.is_periodic(point) &&
                      (home[point] == 0 || home[point] == setup_.mesh.cells(point));
  PointState total;
  float most = 0;
  for (int axis = 0; axis < setup_.mesh.dimensions; ++axis) {
    const std::span<const Run> line = runs(point, axis, home);
    const int i = home[axis];
    bool is_beside = false;
    for (const Run& run : line) {
      if (run.first <= i && i <= run.last) return {BodyCell::solid, run.body};
      is_beside = is_beside || (run.first - 1 <= i && i <= run.last + 1);
    }
    for (int side = 0; side < 2 && is_beside && !is_end; ++side) {
      const PointState link = link_state(line, stations(point, axis), i, side);
      total.wall_coefficient += link.wall_coefficient;
      if (link.wall_coefficient > most) total.body = link.body;
      most = std::max(most, link.wall_coefficient);
    }
  }
  return total;
}

unsigned BodyLines::blocked_faces(const Index& cell) const {
  unsigned blocked = 0;
  for (int face = 0; face < 2 * setup_.mesh.dimensions; ++face) {
    if (state(face / 2, shifted(cell, face / 2, face % 2)).is_solid()) blocked |= 1U << face;
  }
  return blocked;
}

}  // namespace squall

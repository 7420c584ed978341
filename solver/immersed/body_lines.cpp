#include "solver/immersed/body_lines.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "solver/case/metrics.hpp"
#include "solver/geometry/algorithms.hpp"

namespace squall {
namespace {

// What the nearest surface on one side adds to the wall coefficient of fluid station i: (1/s - 1/h)
// / l, as in BodyCell.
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

CellSelection all_of(const Box& box) {
  CellSelection cells;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = box.low[axis]; i < box.high[axis]; ++i) cells[axis].push_back(i);
  }
  return cells;
}

}  // namespace

Stations::Stations(const Case& setup, int axis, bool on_faces) {
  const AxisMetrics line(setup, axis);
  const int n = line.cells();
  positions_ = on_faces ? setup.mesh.faces[axis] : setup.mesh.centres(axis);
  positions_.resize(n);
  const double period = line.end(1) - line.end(0);
  const double below = line.is_periodic() ? positions_.back() - period : line.end(0);
  positions_.push_back(line.is_periodic() ? positions_.front() + period : line.end(1));
  positions_.insert(positions_.begin(), below);
  lengths_ = tabulate(0, n, [&](int i) { return on_faces ? line.gap(i) : line.width(i); });
  for (int side = 0; side < 2; ++side) {
    const BoundaryKind kind = setup.boundary[axis][side].kind;
    is_zero_gradient_[side] =
        !on_faces && (kind == BoundaryKind::slip || kind == BoundaryKind::outflow);
  }
}

double Stations::inverse_link(int i, int side) const {
  if (is_zero_gradient_[side] && i == (side == 0 ? 0 : cells() - 1)) return 0;
  return 1 / (at(i + side) - at(i + side - 1));
}

std::vector<Run> Stations::runs(const std::vector<Piece>& pieces) const {
  const auto station = [&](auto place) { return static_cast<int>(place - positions_.begin()) - 1; };
  std::vector<Run> runs;
  const double beyond = 12 * std::max(lengths_.front(), lengths_.back());
  for (const Piece& piece : pieces) {
    if (piece.leave.at < at(-1) - beyond || piece.enter.at > at(cells()) + beyond) continue;
    runs.push_back({piece, station(std::ranges::lower_bound(positions_, piece.enter.at)),
                    station(std::ranges::upper_bound(positions_, piece.leave.at)) - 1});
  }
  for (auto start = runs.begin(); start != runs.end();) {
    auto end = start;
    while (end + 1 != runs.end() && end[1].enter.at == end->leave.at) ++end;
    if (start->first > end->last && start->first >= 0 && end->last < cells()) {
      // A solid midway between two stations, to the round-off of a file, takes both, so that
      // neither side is preferred.
      const double midway = 1e-3 * (at(start->first) - at(end->last));
      const double offset = std::midpoint(start->enter.at, end->leave.at) -
                            std::midpoint(at(end->last), at(start->first));
      const int above = start->first;
      start->first = offset <= midway ? above - 1 : above;
      start->last = offset >= -midway ? above : above - 1;
    }
    start = end + 1;
  }
  return runs;
}

BodyLines::BodyLines(const Case& setup, const Box& cells) : BodyLines(setup, all_of(cells)) {}

BodyLines::BodyLines(const Case& setup, const CellSelection& cells) : setup_(setup) {
  const Scene scene(setup);
  const int dimensions = setup.mesh.dimensions;
  for (int axis = 0; axis < 3; ++axis) {
    faces_.emplace_back(setup, axis, true);
    centres_.emplace_back(setup, axis, false);
    slots_[axis].assign(setup.mesh.cells(axis) + 1, -1);
    for (const int cell : cells[axis]) {
      for (int i = cell - 2; i <= cell + 3; ++i) add_index(scene, axis, wrapped({i, i, i})[axis]);
    }
  }
  for (int axis = 0; axis < dimensions; ++axis) {
    for (int face = 0; face < dimensions; ++face) cut_lines(scene, face, axis);
    cut_lines(scene, centre_point, axis);
  }
}

void BodyLines::add_index(const Scene& scene, int axis, int i) {
  const int n = setup_.mesh.cells(axis);
  if (i < 0 || i > n || slots_[axis][i] >= 0) return;
  // A cell is listed for the sake of its upper face, which may be a link away from one that a body
  // cuts.
  const Stations& faces = faces_[axis];
  const double to = i + 2 <= n ? faces.at(i + 2) : faces.at(n) + faces.at(1) - faces.at(0);
  const double from = faces.at(i - 1);
  const double more = (to - from) / 2;
  if (axis < setup_.mesh.dimensions && !scene.reaches(axis, from - more, to + more)) return;
  slots_[axis][i] = static_cast<int>(indices_[axis].size());
  indices_[axis].push_back(i);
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
  const bool is_on_boundary = point != centre_point && !setup_.is_periodic(point) &&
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
    for (int side = 0; side < 2 && is_beside && !is_on_boundary; ++side) {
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

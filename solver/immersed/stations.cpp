#include "solver/immersed/stations.hpp"

#include <algorithm>
#include <numeric>

#include "solver/case/metrics.hpp"

namespace squall {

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
    is_free_end_[side] = !on_faces && (kind == BoundaryKind::slip || kind == BoundaryKind::outflow);
  }
}

double Stations::inverse_link(int i, int side) const {
  if (is_free_end_[side] && i == (side == 0 ? 0 : cells() - 1)) return 0;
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
      // Midway, to the round-off of a file, it takes both, so that neither side is preferred.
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

}  // namespace squall

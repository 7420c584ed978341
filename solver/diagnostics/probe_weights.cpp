#include "solver/diagnostics/probe_weights.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "solver/case/metrics.hpp"
#include "solver/diagnostics/least_squares.hpp"
#include "solver/errors.hpp"
#include "solver/geometry/measures.hpp"
#include "solver/geometry/shape.hpp"
#include "solver/immersed/face_state.hpp"

namespace squall {
namespace {

constexpr int fit_radius = 4;  // in cells
// A cell with a solid face sees the body as a staircase, so its pressure is only of first order.
constexpr double trust_in_cut_cell = 1e-3;

using Interval = std::array<double, 2>;

// The cells around a probe. Their indices are not wrapped at a periodic boundary.
class Surroundings {
 public:
  Surroundings(const Case& setup, const Point& at)
      : setup_(setup),
        at_(at),
        dimensions_(setup.mesh.dimensions),
        scene_(setup),
        metrics_{{{setup, 0}, {setup, 1}, {setup, 2}}},
        home_(find_home()),
        window_(find_window()),
        lines_(setup, window_) {
    if (dimensions_ == 2) at_[2] = 0;
  }

  // Linear interpolation along each axis in turn. A velocity falls to 0 at any surface that lies
  // between the probe and a grid point.
  [[nodiscard]] std::vector<ProbeWeight> multilinear(int component) const {
    std::vector<ProbeWeight> weights{{home_, 1}};
    for (int axis = 0; axis < dimensions_; ++axis) {
      const int i = home_[axis];
      const int below = axis == component || at_[axis] > centre(axis, i) ? i : i - 1;
      const Interval points{position(component, axis, below), position(component, axis, below + 1)};
      std::vector<ProbeWeight> spread;
      for (const auto& [cell, weight] : weights) {
        const Interval ends = component < 0 ? points : fluid_part(points, component, axis, cell);
        for (int side = 0; side < 2 && ends[0] < ends[1]; ++side) {
          const double share = (at_[axis] - ends[1 - side]) / (ends[side] - ends[1 - side]);
          if (ends[side] != points[side] || std::abs(share) < 1e-14) continue;
          spread.push_back({shifted(cell, axis, below + side - i), weight * share});
        }
      }
      weights = std::move(spread);
    }
    for (auto& [cell, weight] : weights) {
      cell = lines_.wrapped(cell);
      if (component < 0 || is_ghost(cell)) continue;
      weight *= face_state(setup_, lines_, component, cell).middle_share;
    }
    return weights;
  }

  [[nodiscard]] bool is_ghost(const Index& cell) const {
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (cell[axis] < 0 || cell[axis] >= setup_.mesh.cells(axis)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_cut(const Index& cell) const {
    return lines_.blocked_faces(cell) != 0 || lines_.state(centre_point, cell).is_solid();
  }

  // The fluid cell reached through the least solid, which thus lies on the probe's side of a body.
  [[nodiscard]] Index nearest_fluid_cell() const {
    Index best{};
    std::pair least{std::numeric_limits<double>::infinity(), 0.0};
    for (std::int64_t n = 0; n < volume(window_.extent()); ++n) {
      Index cell = unflatten(n, window_.extent());
      for (int axis = 0; axis < 3; ++axis) cell[axis] += window_.low[axis];
      if (!is_fluid(cell)) continue;
      const std::pair cost{solid_on_way_to(cell), distance(cell)};
      if (cost < least) best = cell;
      least = std::min(least, cost);
    }
    if (least.first > 1) {
      throw InputError(fmt::format("{} lies inside a body; a probe may be on a surface at most",
                                   point_text(at_, dimensions_)));
    }
    return best;
  }

  [[nodiscard]] std::vector<ProbeWeight> fit(const Index& start) const {
    const std::vector<Index> cells = fluid_cells_around(start);
    std::vector<FitPoint> points;
    for (const Index& cell : cells) {
      const double r = distance(cell);
      points.push_back({offset(cell), (is_cut(cell) ? trust_in_cut_cell : 1) / (1 + r * r)});
    }
    const std::vector<double> shares = fit_weights(points, dimensions_);
    std::vector<ProbeWeight> weights;
    weights.reserve(cells.size());
    for (std::size_t n = 0; n < cells.size(); ++n) {
      weights.push_back({lines_.wrapped(cells[n]), shares[n]});
    }
    return weights;
  }

 private:
  [[nodiscard]] Index find_home() const {
    Index home{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      const std::vector<double>& faces = setup_.mesh.faces[axis];
      if (at_[axis] < faces.front() - scene_.margin() ||
          at_[axis] > faces.back() + scene_.margin()) {
        throw InputError(fmt::format("{} lies outside the domain, whose {} runs from {} to {}",
                                     point_text(at_, dimensions_), axis_names[axis], faces.front(),
                                     faces.back()));
      }
      home[axis] = cell_at(faces, at_[axis]);
    }
    return home;
  }

  [[nodiscard]] Box find_window() const {
    Box window = single_cell;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const int n = setup_.mesh.cells(axis);
      const int beyond = setup_.is_periodic(axis) ? n : 0;
      window = window.with(axis, std::max(home_[axis] - fit_radius, -beyond),
                           std::min(home_[axis] + fit_radius + 1, n + beyond));
    }
    return window;
  }

  [[nodiscard]] double centre(int axis, int i) const {
    const AxisMetrics& line = metrics_[axis];
    const int home = home_[axis];
    double position = line.face(home) + line.width(home) / 2;
    for (int face = home + 1; face <= i; ++face) position += line.gap(face);
    for (int face = home; face > i; --face) position -= line.gap(face);
    return position;
  }

  [[nodiscard]] double position(int component, int axis, int i) const {
    return axis == component ? setup_.mesh.faces[axis][i] : centre(axis, i);
  }

  // Clips `part` to the fluid around the probe; empty if the probe is in a body. The line along
  // `axis` passes through the cell's point in the earlier axes, and through the probe in the later.
  [[nodiscard]] Interval fluid_part(Interval part, int component, int axis,
                                    const Index& cell) const {
    Point through = at_;
    for (int earlier = 0; earlier < axis; ++earlier) {
      const int i = lines_.wrapped(cell)[earlier];
      const std::vector<double>& faces = setup_.mesh.faces[earlier];
      const bool is_past_end = i < 0 || i == setup_.mesh.cells(earlier);
      through[earlier] =
          is_past_end ? faces[std::max(i, 0)] : lines_.stations(component, earlier).at(i);
    }
    for (const Piece& piece : scene_.pieces(axis, through)) {
      if (piece.leave.at < at_[axis]) {
        part[0] = std::max(part[0], piece.leave.at);
      } else if (piece.enter.at > at_[axis]) {
        part[1] = std::min(part[1], piece.enter.at);
      } else {
        return {};
      }
    }
    return part;
  }

  // From the probe to a cell's centre, in widths of the probe's cell.
  [[nodiscard]] Point offset(const Index& cell) const {
    Point offset{};
    for (int axis = 0; axis < dimensions_; ++axis) {
      offset[axis] = (centre(axis, cell[axis]) - at_[axis]) / metrics_[axis].width(home_[axis]);
    }
    return offset;
  }

  [[nodiscard]] double distance(const Index& cell) const {
    const Point to = offset(cell);
    return std::hypot(to[0], to[1], to[2]);
  }

  [[nodiscard]] bool is_fluid(const Index& cell) const {
    const unsigned all_faces = (1U << (2 * dimensions_)) - 1;
    return !lines_.state(centre_point, cell).is_solid() && lines_.blocked_faces(cell) != all_faces;
  }

  // The length of solid, in cell widths, on the way from the probe to `cell`, axis by axis.
  [[nodiscard]] double solid_on_way_to(const Index& cell) const {
    double total = 0;
    Point place = at_;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double goal = centre(axis, cell[axis]);
      for (const Piece& piece : scene_.pieces(axis, place)) {
        const double overlap = std::min(piece.leave.at, std::max(goal, place[axis])) -
                               std::max(piece.enter.at, std::min(goal, place[axis]));
        total += std::max(overlap, 0.0) / metrics_[axis].width(home_[axis]);
      }
      place[axis] = metrics_[axis].face(cell[axis]) + metrics_[axis].width(cell[axis]) / 2;
    }
    return total;
  }

  // The fluid cells within the fit's radius that are connected to `start` through unblocked faces.
  [[nodiscard]] std::vector<Index> fluid_cells_around(const Index& start) const {
    const double reach = std::max<double>(fit_radius, distance(start) + 1) + 1e-6;
    std::vector<Index> cells{start};
    std::set<Index> seen{start};
    for (std::size_t n = 0; n < cells.size(); ++n) {
      const unsigned blocked = lines_.blocked_faces(cells[n]);
      for (int face = 0; face < 2 * dimensions_; ++face) {
        const int axis = face / 2;
        const Index next = shifted(cells[n], axis, face % 2 == 0 ? -1 : 1);
        const bool is_in_window =
            next[axis] >= window_.low[axis] && next[axis] < window_.high[axis];
        if (!is_in_window || (blocked >> face & 1U) != 0 || !seen.insert(next).second) continue;
        if (distance(next) <= reach && is_fluid(next)) cells.push_back(next);
      }
    }
    return cells;
  }

  const Case& setup_;
  Point at_;
  int dimensions_;
  Scene scene_;
  std::array<AxisMetrics, 3> metrics_;
  Index home_;  // the cell that contains the probe
  Box window_;
  BodyLines lines_;
};

}  // namespace

std::vector<ProbeWeight> probe_weights(const Case& setup, const Point& at, int component,
                                       bool use_ghosts) {
  const Surroundings around(setup, at);
  const Index start = around.nearest_fluid_cell();
  const std::vector<ProbeWeight> weights = around.multilinear(component);
  const auto is_unfit = [&](const ProbeWeight& entry) {
    return around.is_ghost(entry.cell) ? !use_ghosts : around.is_cut(entry.cell);
  };
  const bool needs_fit = component < 0 && std::ranges::any_of(weights, is_unfit);
  return needs_fit ? around.fit(start) : weights;
}

}  // namespace squall

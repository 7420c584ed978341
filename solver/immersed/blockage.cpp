#include "solver/immersed/blockage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "solver/geometry/algorithms.hpp"
#include "solver/geometry/scene.hpp"

namespace squall {
namespace {

// The connected parts of the fluid: two neighbouring cells are connected if no body lies between
// their centres. The grid lines along the longest axis are cut into segments of fluid, and those
// are united, so time and memory grow with the number of lines, not of cells.
class FluidRegions {
 public:
  explicit FluidRegions(const Case& setup) : setup_(setup), scene_(setup) {
    const Mesh& mesh = setup.mesh;
    for (int axis = 0; axis < 3; ++axis) {
      lines_[axis] = mesh.cells(axis);
      if (mesh.cells(axis) > mesh.cells(along_)) along_ = axis;
    }
    lines_[along_] = 1;
    centres_ = mesh.centres(along_);
    const std::int64_t lines = volume(lines_);
    constexpr std::int64_t batch = 1 << 14;
    for (std::int64_t first = 0; first < lines; first += batch) {
      std::vector<std::vector<Segment>> found(std::min(batch, lines - first));
      in_parallel(std::ssize(found),
                  [&](std::int64_t n) { found[n] = cut(unflatten(first + n, lines_)); });
      for (const std::vector<Segment>& line : found) {
        segments_.insert(segments_.end(), line.begin(), line.end());
        starts_.push_back(static_cast<std::uint32_t>(segments_.size()));
      }
    }
    regions_ = UnionFind(segments_.size());
    for (std::int64_t line = 0; line < lines; ++line) {
      const Index cell = unflatten(line, lines_);
      if (setup.is_periodic(along_)) join_ends(cell);
      for (const int turn : {1, 2}) join_next_line(cell, (along_ + turn) % 3);
    }
  }

  // The same number for all cells of one region; none if the cell's centre is solid.
  [[nodiscard]] std::optional<std::uint32_t> region(const Index& cell) {
    const int i = cell[along_];
    for (auto [n, end] = segments_of(cell); n < end; ++n) {
      if (segments_[n].first <= i && i < segments_[n].end) return regions_.find(n);
    }
    return std::nullopt;
  }

  // Whether no body lies on the line along `axis` through the cell, between these positions.
  [[nodiscard]] bool is_clear(const Index& cell, int axis, double from, double to) const {
    const double low = std::min(from, to);
    const double high = std::max(from, to);
    return !scene_.reaches(axis, low, high) ||
           std::ranges::none_of(
               scene_.pieces(axis, cell_centre(setup_.mesh, cell)),
               [&](const Piece& piece) { return piece.enter.at <= high && piece.leave.at >= low; });
  }

 private:
  // The cells from `first` up to `end` on one line, with only fluid between their centres.
  struct Segment {
    int first;
    int end;
  };

  // The range in segments_ of the line through a cell.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> segments_of(Index cell) const {
    cell[along_] = 0;
    const std::int64_t line = cell[0] + lines_[0] * (cell[1] + std::int64_t{lines_[1]} * cell[2]);
    return {starts_[line], starts_[line + 1]};
  }

  // Here and below, a line is given by its first cell.
  [[nodiscard]] std::vector<Segment> cut(const Index& line) const {
    const auto index = [&](auto place) { return static_cast<int>(place - centres_.begin()); };
    std::vector<Segment> segments;
    int first = 0;
    const auto end_at = [&](int end) {
      if (first < end) segments.push_back({first, end});
    };
    for (const Piece& piece : scene_.pieces(along_, cell_centre(setup_.mesh, line))) {
      end_at(index(std::ranges::lower_bound(centres_, piece.enter.at)));
      first = index(std::ranges::upper_bound(centres_, piece.leave.at));
    }
    end_at(index(centres_.end()));
    return segments;
  }

  // Whether the way is clear to the next cell along the axis, or to its periodic image.
  [[nodiscard]] bool reaches_next(const Index& cell, int axis) const {
    const Mesh& mesh = setup_.mesh;
    Index next = cell;
    next[axis] = (cell[axis] + 1) % mesh.cells(axis);
    return is_clear(cell, axis, cell_centre(mesh, cell)[axis],
                    cell_centre(mesh, next)[axis] + (next[axis] == 0 ? mesh.length(axis) : 0));
  }

  void join_ends(const Index& line) {
    const Index last = shifted(line, along_, setup_.mesh.cells(along_) - 1);
    const auto below = region(last);
    const auto above = region(line);
    if (below && above && below != above && reaches_next(last, along_))
      regions_.unite(*above, *below);
  }

  void join_next_line(const Index& line, int axis) {
    Index next = line;
    next[axis] = (line[axis] + 1) % lines_[axis];
    if (next[axis] == 0 && !setup_.is_periodic(axis)) return;
    auto [a, a_end] = segments_of(line);
    auto [b, b_end] = segments_of(next);
    while (a < a_end && b < b_end) {
      const int end = std::min(segments_[a].end, segments_[b].end);
      int i = std::max(segments_[a].first, segments_[b].first);
      for (; i < end && regions_.find(a) != regions_.find(b); ++i) {
        if (reaches_next(shifted(line, along_, i), axis)) regions_.unite(a, b);
      }
      ++(segments_[a].end == end ? a : b);
    }
  }

  const Case& setup_;
  Scene scene_;
  int along_ = 0;                // the axis of the lines
  Index lines_{};                // their count along each axis
  std::vector<double> centres_;  // of the cells along a line
  std::vector<Segment> segments_;
  std::vector<std::uint32_t> starts_{0};  // of each line in segments_, and then their end
  UnionFind regions_;                     // of the segments
};

// Sorted times up to time.end or, without one, a long way ahead: `count` evenly spaced ones, and as
// many that crowd towards the start.
std::vector<double> sample_times(const Case& setup, int count) {
  const double start = setup.initial.time.value_or(0);
  const double span = setup.time.end ? std::max(*setup.time.end - start, 0.0) : 1e9;
  const double least_share = setup.time.end ? 1e-6 : 1e-15;
  std::vector<double> times;
  for (int n = 0; n < count; ++n) {
    const double share = static_cast<double>(n) / count;
    times.push_back(start + span * share);
    times.push_back(start + span * std::pow(least_share, share));
  }
  std::ranges::sort(times);
  return times;
}

// A cell's face on an inflow or outflow.
struct OpenFace {
  int axis;
  int side;
  Index cell;
};

// Visits the faces on boundaries of one kind. A large mesh has too many to list.
template <class Visit>
void for_each_face(const Case& setup, BoundaryKind kind, const Visit& visit) {
  for (int boundary = 0; boundary < 2 * setup.mesh.dimensions; ++boundary) {
    const int axis = boundary / 2;
    const int side = boundary % 2;
    if (setup.boundary[axis][side].kind != kind) continue;
    Index layer{setup.mesh.cells(0), setup.mesh.cells(1), setup.mesh.cells(2)};
    const int last = std::exchange(layer[axis], 1) - 1;
    for (std::int64_t n = 0; n < volume(layer); ++n) {
      visit(OpenFace{axis, side, shifted(unflatten(n, layer), axis, side * last)});
    }
  }
}

bool has_inflow(const Case& setup) {
  return std::ranges::any_of(setup.boundary, [](const auto& ends) {
    return std::ranges::count(ends, BoundaryKind::inflow, &Boundary::kind) > 0;
  });
}

class Passages {
 public:
  explicit Passages(const Case& setup) : setup_(setup), regions_(setup) {
    for_each_face(setup, BoundaryKind::outflow, [&](const OpenFace& face) {
      has_outflow_ = true;
      const auto region = regions_.region(face.cell);
      if (region && !drained_.contains(*region) && is_open(face)) drained_.insert(*region);
    });
    std::vector<OpenFace> buried;
    bool any_drains = false;
    for_each_face(setup, BoundaryKind::inflow, [&](const OpenFace& face) {
      const auto region = regions_.region(face.cell);
      if (!region) {
        buried.push_back(face);
      } else if (drained_.contains(*region)) {
        any_drains = true;
      } else if (is_open(face)) {
        enclosed_[*region].push_back(face);
      }
    });
    if (any_drains || !enclosed_.empty()) return;
    // The only open parts of the inflows have a body less than half a cell behind them.
    for (const OpenFace& face : buried) {
      const double end = middle(face)[face.axis];
      if (regions_.is_clear(face.cell, face.axis, end, end)) enclosed_[-1].push_back(face);
    }
  }

  [[nodiscard]] std::optional<std::string> blockage() const {
    // With no outflow and one region, the balance of the inflows does not depend on the bodies.
    if (!has_outflow_ && enclosed_.size() < 2) return std::nullopt;
    const bool is_covered = has_outflow_ && drained_.empty();
    const std::vector<double> times = sample_times(setup_, setup_.is_unsteady() ? 32 : 1);
    for (const auto& [region, faces] : enclosed_) {
      for (const double time : times) {
        const auto enters = [&](const OpenFace& face) { return inward_velocity(face, time) > 0; };
        const auto leaves = [&](const OpenFace& face) { return inward_velocity(face, time) < 0; };
        const auto in = std::ranges::find_if(faces, enters);
        const auto out = std::ranges::find_if(faces, leaves);
        if (in == faces.end() && out == faces.end()) continue;
        if (is_covered) return "the bodies cover all of the outflow; uncover a part of it";
        if (in != faces.end() && out != faces.end()) continue;
        const OpenFace& face = *std::min(in, out);
        return fmt::format(
            "the bodies block the passage: from the inflow {} at {}, the fluid has no way to an "
            "outflow or to an inflow that balances it; leave a gap over a cell wide, or make the "
            "velocity 0 there",
            face_name(face.axis, face.side), point_text(middle(face), setup_.mesh.dimensions));
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Point middle(const OpenFace& face) const {
    Point at = cell_centre(setup_.mesh, face.cell);
    at[face.axis] = setup_.mesh.faces[face.axis][face.cell[face.axis] + face.side];
    return at;
  }

  [[nodiscard]] bool is_open(const OpenFace& face) const {
    return regions_.is_clear(face.cell, face.axis, middle(face)[face.axis],
                             cell_centre(setup_.mesh, face.cell)[face.axis]);
  }

  [[nodiscard]] double inward_velocity(const OpenFace& face, double time) const {
    const auto [x, y, z] = middle(face);
    const Expression& velocity = setup_.boundary[face.axis][face.side].velocity[face.axis];
    return (face.side == 0 ? 1 : -1) * velocity(Variables{x, y, z, time});
  }

  const Case& setup_;
  FluidRegions regions_;
  bool has_outflow_ = false;
  std::set<std::uint32_t> drained_;                         // the regions that reach an outflow
  std::map<std::int64_t, std::vector<OpenFace>> enclosed_;  // inflows, by undrained region
};

}  // namespace

std::optional<std::string> find_blockage(const Case& setup) {
  if (setup.bodies.empty() || !has_inflow(setup)) return std::nullopt;
  return Passages(setup).blockage();
}

}  // namespace squall

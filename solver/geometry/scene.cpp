#include "solver/geometry/scene.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace squall {
namespace {

std::vector<Point> combinations(const std::array<std::vector<double>, 3>& shifts) {
  std::vector<Point> all;
  for (const double x : shifts[0]) {
    for (const double y : shifts[1]) {
      for (const double z : shifts[2]) all.push_back({x, y, z});
    }
  }
  return all;
}

}  // namespace

std::vector<Piece> without_overlaps(std::vector<Piece> pieces) {
  std::ranges::sort(pieces, {},
                    [](const Piece& piece) { return std::pair(piece.enter.at, piece.body); });
  std::vector<Piece> result;
  for (Piece piece : pieces) {
    if (!result.empty() && piece.enter.at <= result.back().leave.at) {
      if (piece.leave.at <= result.back().leave.at) continue;
      result.back().leave.normal = 0;
      piece.enter = result.back().leave;
    }
    result.push_back(piece);
  }
  return result;
}

Scene::Scene(const Case& setup, std::span<const Body> bodies) : domain_(extent_of(setup.mesh)) {
  for (int axis = 0; axis < 3; ++axis) {
    margin_ = std::max({margin_, -1e-13 * domain_.min[axis], 1e-13 * domain_.max[axis]});
    periods_[axis] = {0};
    if (axis < setup.mesh.dimensions && setup.is_periodic(axis)) {
      periods_[axis] = {0, -domain_.length(axis), domain_.length(axis)};
    }
  }
  for (const Body& body : bodies) {
    Member member{body.shape.get(), body.shape->bounds(), {}, {}};
    for (int axis = 0; axis < 3; ++axis) {
      const double min = member.bounds.min[axis] -= margin_;
      const double max = member.bounds.max[axis] += margin_;
      for (const double shift : periods_[axis]) {
        const bool meets = min + shift <= domain_.max[axis] && max + shift >= domain_.min[axis];
        if (meets && (shift == 0 || std::isfinite(min))) member.shifts[axis].push_back(shift);
      }
    }
    member.images = combinations(member.shifts);
    members_.push_back(member);
  }
}

Scene::Scene(const Case& setup) : Scene(setup, setup.bodies) {
  for (std::size_t n = 0; n < members_.size(); ++n) {
    if (setup.bodies[n].motion) members_[n] = {nullptr, no_extent, {}, {}};
  }
}

bool Scene::reaches(int axis, double from, double to) const {
  return std::ranges::any_of(members_, [&](const Member& member) {
    return std::ranges::any_of(periods_[axis], [&](double shift) {
      return member.bounds.min[axis] + shift <= to && member.bounds.max[axis] + shift >= from;
    });
  });
}

std::vector<Piece> Scene::pieces(int axis, const Point& through) const {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  std::vector<Piece> pieces;
  for (std::size_t body = 0; body < members_.size(); ++body) {
    const Member& member = members_[body];
    Line line{axis, through, margin_};
    const auto move_line = [&](int across, double shift) {
      const double at = line.through[across] = through[across] - shift;
      return at >= member.bounds.min[across] && at <= member.bounds.max[across];
    };
    for (const double shift_a : member.shifts[a]) {
      if (!move_line(a, shift_a)) continue;
      for (const double shift_b : member.shifts[b]) {
        if (move_line(b, shift_b)) add_pieces(static_cast<std::uint16_t>(body), line, pieces);
      }
    }
  }
  return without_overlaps(std::move(pieces));
}

void Scene::add_pieces(std::uint16_t body, const Line& line, std::vector<Piece>& pieces) const {
  const int axis = line.axis;
  for (const Chord& chord : members_[body].shape->chords(line)) {
    for (const double shift : members_[body].shifts[axis]) {
      const double enter = std::max(chord.enter.at + shift, domain_.min[axis] - 2 * margin_);
      const double leave = std::min(chord.leave.at + shift, domain_.max[axis] + 2 * margin_);
      if (enter > leave) continue;
      for (const double period : periods_[axis]) {
        pieces.push_back(
            {{{enter + period, chord.enter.normal}, {leave + period, chord.leave.normal}}, body});
      }
    }
  }
}

Extent Scene::with_margin(Extent box) const {
  box = box.grown(margin_);
  if (domain_.length(2) == 0) box.min[2] = box.max[2] = 0;
  return box;
}

bool Scene::may_cross(const Extent& box) const {
  const Extent wide = with_margin(box);
  return std::ranges::any_of(members_, [&](const Member& member) {
    return std::ranges::any_of(member.images, [&](const Point& shift) {
      const Extent moved = wide.moved(shift, -1);
      return !moved.within(member.bounds).is_empty() && member.shape->may_cross(moved);
    });
  });
}

bool Scene::is_clear(const Extent& box) const {
  const Point at = box.middle();
  return !may_cross(box) && std::ranges::none_of(pieces(0, at), [&](const Piece& piece) {
    return piece.enter.at <= at[0] && at[0] <= piece.leave.at;
  });
}

std::optional<SurfacePart> Scene::surface_within(const Extent& box) const {
  for (std::size_t body = 0; body < members_.size(); ++body) {
    Extent found = no_extent;
    for (const Point& shift : members_[body].images) {
      const Extent moved = with_margin(box).moved(shift, -1);
      found.include(members_[body].shape->surface_within(moved).moved(shift));
    }
    if (found.is_empty()) continue;
    for (int axis = 0; axis < 3; ++axis) {
      found.min[axis] = std::clamp(found.min[axis], box.min[axis], box.max[axis]);
      found.max[axis] = std::clamp(found.max[axis], box.min[axis], box.max[axis]);
    }
    return SurfacePart{found, static_cast<std::uint16_t>(body)};
  }
  return std::nullopt;
}

double volume_share(const Chord& chord, int axis, std::span<const double> faces) {
  const auto reach = [&](const Crossing& crossing) {
    const double at = std::clamp(crossing.at, faces.front(), faces.back());
    const int i = cell_at(faces, at);
    const double step = at < std::midpoint(faces[i], faces[i + 1]) ? faces[i] : faces[i + 1];
    return (axis == 0 ? step - faces.front() : 0) + crossing.normal * crossing.normal * (at - step);
  };
  return reach(chord.leave) - reach(chord.enter);
}

Point pivot_of(const Case& setup, const Body& body) {
  const Extent bounds = body.shape->bounds();
  Point pivot = body.center;
  if (body.motion) return pivot;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (setup.is_periodic(axis) && bounds.length(axis) <= (1 + 1e-6) * setup.mesh.length(axis)) {
      pivot[axis] = std::midpoint(bounds.min[axis], bounds.max[axis]);
    }
  }
  return pivot;
}

}  // namespace squall

#include "solver/geometry/complement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace squall {
namespace {

Body body_of(std::shared_ptr<const Shape> shape) {
  Body body;
  body.shape = std::move(shape);
  return body;
}

}  // namespace

Complement::Complement(std::shared_ptr<const Shape> inner, const Case& setup)
    : inner_(body_of(std::move(inner))),
      fluid_(setup, {&inner_, 1}),
      dimensions_(setup.mesh.dimensions),
      round_off_(64 * fluid_.margin()),
      domain_(extent_of(setup.mesh)),
      core_(domain_) {
  if (const SurfaceShape* surface = triangles_of(*inner_.shape))
    round_off_ += 2 * surface->round_off();
  for (int axis = 0; axis < dimensions_; ++axis) {
    const Mesh& mesh = setup.mesh;
    const auto reach = [&](int cell) {
      const double width = cell_width(mesh, axis, cell);
      return std::max(5 * round_off_, std::min(face_tolerance(domain_, axis, 0), 0.01 * width));
    };
    const double middle = domain_.middle()[axis];
    core_.min[axis] = std::min(middle, domain_.min[axis] + reach(0));
    core_.max[axis] = std::max(middle, domain_.max[axis] - reach(mesh.cells(axis) - 1));
  }
}

// Of a piece on a line that stands in for one `depth` further out, on a face of the domain: whether
// it narrows so fast that the shape only touches that face, as a pipe does its bounding box.
bool Complement::only_touches(const Piece& piece, int axis, double depth) const {
  if (piece.enter.at <= core_.min[axis] || piece.leave.at >= core_.max[axis]) return false;
  const auto retreat = [&](const Crossing& end) {
    return depth * std::sqrt(std::max(1 - end.normal * end.normal, 0.0)) / end.normal;
  };
  // That of a circle is a quarter of its width at each end.
  return depth > 0 && std::min(retreat(piece.enter), retreat(piece.leave)) >
                          0.15 * (piece.leave.at - piece.enter.at);
}

// The parts of the line between those of the inner shape.
std::vector<Chord> Complement::gaps(const Line& line, double depth) const {
  const int axis = line.axis;
  std::vector<Chord> found;
  Crossing last{domain_.min[axis] - line.margin};
  bool is_in_fluid = false;
  for (const Piece& piece : fluid_.pieces(axis, line.through)) {
    if (piece.leave.at <= core_.min[axis] || piece.enter.at >= core_.max[axis]) continue;
    if (only_touches(piece, axis, depth)) continue;
    if (piece.enter.at > (is_in_fluid ? last.at : core_.min[axis])) {
      if (is_in_fluid) last.at -= round_off_;
      found.push_back({last, {piece.enter.at + round_off_, piece.enter.normal}});
    }
    last = piece.leave;
    is_in_fluid = true;
  }
  if (last.at < core_.max[axis]) {
    if (is_in_fluid) last.at -= round_off_;
    found.push_back({last, {domain_.max[axis] + line.margin}});
  }
  return found;
}

// A line may lie in the inner shape's surface. Of the lines closely around it, some are then solid.
std::vector<Chord> Complement::chords(const Line& line) const {
  std::vector<Chord> all;
  for (unsigned corner = 0; corner < (dimensions_ == 3 ? 4U : 2U); ++corner) {
    Line moved = line;
    unsigned sides = corner;
    double depth = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (axis == line.axis) continue;
      moved.through[axis] = std::clamp(line.through[axis], core_.min[axis], core_.max[axis]) +
                            (sides % 2 == 0 ? -round_off_ : round_off_);
      depth = std::max(depth, std::abs(moved.through[axis] - line.through[axis]) - 2 * round_off_);
      sides /= 2;
    }
    const std::vector<Chord> some = gaps(moved, depth);
    all.insert(all.end(), some.begin(), some.end());
  }
  return united(std::move(all), 0);
}

bool Complement::may_cross(const Extent& box) const {
  Extent near = box.grown(2 * round_off_);
  for (int axis = 0; axis < dimensions_; ++axis) {
    near.min[axis] = std::min(near.min[axis], core_.max[axis]);
    near.max[axis] = std::max(near.max[axis], core_.min[axis]);
  }
  return fluid_.may_cross(near);
}

// Shells that overlap have surface within the fluid, so a line must confirm some solid there.
Extent Complement::surface_within(const Extent& box) const {
  const Extent near = box.within(core_);
  const auto part = near.is_empty() ? std::nullopt : fluid_.surface_within(near);
  if (!part) return no_extent;
  const Extent& bounds = part->bounds;
  for (int axis = 0; axis < dimensions_; ++axis) {
    for (const Chord& chord : chords({axis, bounds.middle()})) {
      if (chord.enter.at <= bounds.max[axis] && chord.leave.at >= bounds.min[axis]) return bounds;
    }
  }
  return no_extent;
}

const SurfaceShape* triangles_of(const Shape& shape) {
  const auto* complement = dynamic_cast<const Complement*>(&shape);
  return dynamic_cast<const SurfaceShape*>(complement != nullptr ? &complement->inner() : &shape);
}

}  // namespace squall

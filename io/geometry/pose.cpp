#include "io/geometry/pose.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "solver/errors.hpp"
#include "solver/geometry/shape.hpp"
#include "solver/geometry/surface_shape.hpp"

namespace squall {
namespace {

constexpr double largest_hole = 0.1;  // of the surface around it, by area

// Files hold about seven digits. The bound is for a body drawn very far from the origin.
double round_off_of(const std::vector<Point>& corners) {
  Extent bounds = no_extent;
  for (const Point& corner : corners) bounds.include(corner);
  const double farthest = std::max(-std::ranges::min(bounds.min), std::ranges::max(bounds.max));
  return std::min(5e-7 * farthest, 1e-4 * bounds.longest());
}

void rotate(std::vector<Point>& corners, int axis, double degrees, const Point& pivot) {
  if (degrees == 0) return;
  const double cosine = std::cos(degrees * std::numbers::pi / 180);
  const double sine = std::sin(degrees * std::numbers::pi / 180);
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  for (Point& corner : corners) {
    const Point arm = difference(corner, pivot);
    corner[a] = pivot[a] + cosine * arm[a] - sine * arm[b];
    corner[b] = pivot[b] + sine * arm[a] + cosine * arm[b];
  }
}

// A hole on a face of the domain, as under a building, may be closed whatever its size.
bool reaches_into(const Extent& box, const Extent& domain, double margin) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.max[axis] <= domain.min[axis] + margin) return false;
    if (box.min[axis] >= domain.max[axis] - margin) return false;
  }
  return true;
}

void refuse_if_unclear(const Repairs& repairs, const Extent& domain, double round_off) {
  if (repairs.triangles == 0) throw InputError("none of its triangles has three corners");
  // Each loose triangle would pass for a sheet, and the body be hollow and leak.
  constexpr std::size_t few = 100;
  if (repairs.triangles > few && 2 * repairs.open_edges > 3 * repairs.triangles) {
    throw InputError(
        fmt::format("its {} triangles have {} open edges, so most do not meet; merge their "
                    "vertices in a mesh editor",
                    repairs.triangles, repairs.open_edges));
  }
  for (const Hole& hole : repairs.holes) {
    if (hole.share > largest_hole && reaches_into(hole.bounds, domain, round_off)) {
      throw InputError(fmt::format(
          "the surface is open from {}, by {:.0f}% of its area, so its inside is unclear; close "
          "the hole or, if this is a curved sheet, give it a thickness",
          extent_text(hole.bounds, 3), 100 * hole.share));
    }
  }
}

}  // namespace

std::shared_ptr<const Shape> place_surface(std::vector<Point> corners, const Pose& pose,
                                           const Mesh& mesh) {
  const double round_off = pose.scale * round_off_of(corners);
  for (Point& corner : corners) {
    for (double& coordinate : corner) coordinate *= pose.scale;
  }
  for (int axis = 0; axis < 3; ++axis) {
    rotate(corners, axis, pose.degrees[axis], pose.pivot);
  }
  for (Point& corner : corners) add_to(corner, pose.translation);

  const auto shape = std::make_shared<const SurfaceShape>(corners, round_off);
  refuse_if_unclear(shape->repairs(), extent_of(mesh), round_off);
  return shape;
}

Hole largest_closed_hole(const Shape& shape, const Mesh& mesh) {
  Hole largest;
  const auto* surface = dynamic_cast<const SurfaceShape*>(&shape);
  if (surface == nullptr) return largest;
  const double margin = 1e-4 * surface->vertex_bounds().longest();
  for (const Hole& hole : surface->repairs().holes) {
    if (hole.share > largest.share && reaches_into(hole.bounds, extent_of(mesh), margin)) {
      largest = hole;
    }
  }
  return largest;
}

}  // namespace squall

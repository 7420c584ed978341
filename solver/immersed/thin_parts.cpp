#include "solver/immersed/thin_parts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace squall {
namespace {

constexpr double half_sweep = 0.51;  // of a cell; with half, a node could lie on both walls

Point middle_of(const Piece& piece, int axis, Point through) {
  through[axis] = std::midpoint(piece.enter.at, piece.leave.at);
  return through;
}

double steepness(const Piece& piece) { return std::min(piece.enter.normal, piece.leave.normal); }

// A body's pieces may be split where its periodic images meet.
std::vector<Piece> joined(std::span<const Piece> pieces) {
  std::vector<Piece> all;
  for (const Piece& piece : pieces) {
    if (!all.empty() && all.back().body == piece.body && all.back().leave.at == piece.enter.at) {
      all.back().leave = piece.leave;
    } else {
      all.push_back(piece);
    }
  }
  return all;
}

}  // namespace

Point ThinParts::widths_at(const Point& at) const {
  Point widths{};
  for (int axis = 0; axis < setup_.mesh.dimensions; ++axis)
    widths[axis] = cell_width(setup_.mesh, axis, cell_at(setup_.mesh.faces[axis], at[axis]));
  return widths;
}

// Whether the solid is thinner than a cell across its surface. One that ends at a face of the
// domain, or on another body, is thin only there.
bool ThinParts::is_short(const Piece& piece, int axis, const Point& widths) const {
  const std::vector<double>& faces = setup_.mesh.faces[axis];
  const bool is_within =
      setup_.is_periodic(axis) || (piece.enter.at > faces.front() && piece.leave.at < faces.back());
  return is_within && steepness(piece) > 0 &&
         (piece.leave.at - piece.enter.at) * std::max(piece.enter.normal, piece.leave.normal) <
             widths[axis];
}

// A line that grazes a thick body, or clips its corner, has a short piece too. But only through a
// thin part do the short pieces along all axes make up the whole normal.
bool ThinParts::is_thin_and_leans(const Piece& piece, int axis, const Point& middle) const {
  const Point widths = widths_at(middle);
  if (setup_.bodies[piece.body].model == WallModel::none || !is_short(piece, axis, widths))
    return false;
  const std::vector<double>& faces = setup_.mesh.faces[axis];
  if (middle[axis] < faces.front() || middle[axis] > faces.back()) return false;  // an image
  double squared_normal = 0;
  for (int other = 0; other < setup_.mesh.dimensions; ++other) {
    const double slack = 1e-3 * widths[other];
    for (const Piece& across : joined(scene_.pieces(other, middle))) {
      if (across.enter.at > middle[other] + slack || across.leave.at < middle[other] - slack ||
          !is_short(across, other, widths)) {
        continue;
      }
      if (steepness(across) > 0.99999) return false;
      squared_normal += steepness(across) * steepness(across);
    }
  }
  return squared_normal > 0.9;
}

Extent ThinParts::bounds_on(int axis, const Point& through, std::span<const Piece> pieces) const {
  Extent bounds = no_extent;
  for (const Piece& piece : joined(pieces)) {
    const Point middle = middle_of(piece, axis, through);
    if (!is_thin_and_leans(piece, axis, middle)) continue;
    for (const double way : {-2, 2})
      bounds.include(Extent{middle, middle}.moved(widths_at(middle), way));
  }
  return bounds;
}

// A line beside this one. The bits of `sides` choose among the box's edges along the axis.
Point ThinParts::edge_of_box(int axis, const Point& through, unsigned sides) const {
  const Mesh& mesh = setup_.mesh;
  const Point widths = widths_at(through);
  Point aside = through;
  for (int other = 0; other < mesh.dimensions; ++other) {
    if (other == axis) continue;
    const auto [first, last] = std::pair(mesh.faces[other].front(), mesh.faces[other].back());
    const double at = through[other] + (sides % 2 == 0 ? -half_sweep : half_sweep) * widths[other];
    aside[other] = setup_.is_periodic(other)
                       ? at - (last - first) * std::floor((at - first) / (last - first))
                       : std::clamp(at, first, last);
    sides /= 2;
  }
  return aside;
}

// The swept part ends where the part's middle meets one of the box's edges along the line.
std::vector<Piece> ThinParts::thickened(int axis, const Point& through) const {
  std::vector<Piece> all = scene_.pieces(axis, through);
  const Mesh& mesh = setup_.mesh;
  for (unsigned edge = 0; edge < (mesh.dimensions == 3 ? 4U : 2U); ++edge) {
    const Point aside = edge_of_box(axis, through, edge);
    for (Piece piece : joined(scene_.pieces(axis, aside))) {
      const Point middle = middle_of(piece, axis, aside);
      if (!is_thin_and_leans(piece, axis, middle)) continue;
      piece.enter.at = middle[axis] - half_sweep * widths_at(middle)[axis];
      piece.leave.at = 2 * middle[axis] - piece.enter.at;
      all.push_back(piece);
      for (int side = 0; side < 2 && setup_.is_periodic(axis); ++side) {
        Piece& image = all.emplace_back(piece);
        for (Crossing* end : {&image.enter, &image.leave})
          end->at += (2 * side - 1) * mesh.length(axis);
      }
    }
  }
  return without_overlaps(std::move(all));
}

}  // namespace squall

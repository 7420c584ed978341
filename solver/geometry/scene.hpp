// Bodies of a case together, with their periodic images.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/geometry/shape.hpp"

namespace squall {

// A chord that belongs to one body. Where two pieces join, the normal is 0.
struct Piece : Chord {
  std::uint16_t body = 0;
};

// In order. Where pieces overlap, the one that starts first keeps the overlap.
std::vector<Piece> without_overlaps(std::vector<Piece> pieces);

// What a box holds of one body's surface.
struct SurfacePart {
  Extent bounds;
  std::uint16_t body = 0;
};

class Scene {
 public:
  // Those that are fixed.
  explicit Scene(const Case& setup);
  // These, where the case file puts them.
  Scene(const Case& setup, std::span<const Body> bodies);

  // The round-off of positions on this mesh.
  [[nodiscard]] double margin() const { return margin_; }
  // Whether a body may lie between these two positions along the axis.
  [[nodiscard]] bool reaches(int axis, double from, double to) const;
  // The solid pieces of a line, in order and not overlapping. Along a periodic axis they go on for
  // a period past each boundary.
  [[nodiscard]] std::vector<Piece> pieces(int axis, const Point& through) const;
  // False only if no surface lies in the box. In 2D, a box has z from 0 to 0.
  [[nodiscard]] bool may_cross(const Extent& box) const;
  // True only if the box holds nothing but fluid.
  [[nodiscard]] bool is_clear(const Extent& box) const;
  // The part of the first body's surface that surely lies in the box, to about a sixteenth of the
  // box. This finds a wire that passes between the lines, and costs far more than may_cross().
  [[nodiscard]] std::optional<SurfacePart> surface_within(const Extent& box) const;

 private:
  struct Member {
    const Shape* shape;
    Extent bounds;
    std::array<std::vector<double>, 3> shifts;  // of the images that meet the domain
    std::vector<Point> images;                  // all combinations of those
  };

  void add_pieces(std::uint16_t body, const Line& line, std::vector<Piece>& pieces) const;

  [[nodiscard]] Extent with_margin(Extent box) const;

  Extent domain_;
  std::array<std::vector<double>, 3> periods_;  // the shifts that leave the domain as it is
  double margin_ = 0;
  std::vector<Member> members_;
};

// What a chord adds to the solid volume between these faces, per unit of area across its line. The
// volume is the staircase of cells with solid centres, with each step moved to where the surface
// cuts the line through it. The axes share that move by the squares of the normal, which sum to 1.
double volume_share(const Chord& chord, int axis, std::span<const double> faces);

// The point from which a body's lever arms are measured: its centre of moments, but the middle of
// the body along a periodic axis, where an arm reaches the nearest image. Of a body that is longer
// than the period, the period around the centre of moments counts.
Point pivot_of(const Case& setup, const Body& body);

}  // namespace squall

// The solid round a shape that holds the fluid, such as a pipe or a vessel.
#pragma once

#include <memory>
#include <vector>

#include "solver/geometry/scene.hpp"
#include "solver/geometry/surface_shape.hpp"

namespace squall {

// All of the domain but the inner shape and its periodic images. The inner shape's surface is
// solid, except where it lies on a face of the domain, to the round-off of a file.
class Complement final : public Shape {
 public:
  Complement(std::shared_ptr<const Shape> inner, const Case& setup);

  [[nodiscard]] Extent bounds() const override { return domain_; }
  [[nodiscard]] std::vector<Chord> chords(const Line& line) const override;
  [[nodiscard]] bool may_cross(const Extent& box) const override;
  [[nodiscard]] Extent surface_within(const Extent& box) const override;

  [[nodiscard]] const Shape& inner() const { return *inner_.shape; }

 private:
  [[nodiscard]] bool only_touches(const Piece& piece, int axis, double depth) const;
  [[nodiscard]] std::vector<Chord> gaps(const Line& line, double depth) const;

  Body inner_;
  Scene fluid_;
  int dimensions_;
  double round_off_;  // more than the inner shape adds to itself
  Extent domain_;
  Extent core_;  // fluid that reaches its faces goes on to the domain's
};

// The triangles of a shape or of its inner shape; null if it has none.
const SurfaceShape* triangles_of(const Shape& shape);

}  // namespace squall

// Thickens the thin parts that lean in the grid, on bodies that slip or have a wall model.
//
// A cell has one pressure, so a part that splits it becomes a staircase of whole faces. No slip
// hides the steps in its boundary layer, but a flow that slides past runs into them. A part that is
// swept by a box of one cell splits no cell, and has smooth walls on both sides.
#pragma once

#include <span>
#include <vector>

#include "solver/geometry/scene.hpp"
#include "solver/immersed/internal_mesh.hpp"

namespace squall {

// All is by the user's axes.
class ThinParts {
 public:
  ThinParts(const Case& setup, const Scene& scene) : setup_(setup), scene_(scene) {}

  // Of those that the pieces of a line cross, with two cells around.
  [[nodiscard]] Extent bounds_on(int axis, const Point& through,
                                 std::span<const Piece> pieces) const;
  // The pieces of a line, with what the thickening adds.
  [[nodiscard]] std::vector<Piece> thickened(int axis, const Point& through) const;

 private:
  [[nodiscard]] Point widths_at(const Point& at) const;
  [[nodiscard]] Point edge_of_box(int axis, const Point& through, unsigned sides) const;
  [[nodiscard]] bool is_short(const Piece& piece, int axis, const Point& widths) const;
  [[nodiscard]] bool is_thin_and_leans(const Piece& piece, int axis, const Point& middle) const;

  const Case& setup_;
  const Scene& scene_;
};

}  // namespace squall

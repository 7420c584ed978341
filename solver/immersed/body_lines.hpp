// Where the bodies cut the grid lines through some of the cells. All is in the user's axes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/immersed/body_cell.hpp"
#include "solver/geometry/scene.hpp"

namespace squall {

// A piece of a line, and the stations that it makes solid: none if first > last.
struct Run : Piece {
  int first = 0;
  int last = 0;
};

// The positions of the faces, or of the cell centres, along one axis.
class Stations {
 public:
  Stations(const Case& setup, int axis, bool on_faces);

  // Station -1 and the one past the last cell are periodic images, or else lie on the boundary.
  [[nodiscard]] double at(int i) const { return positions_[i + 1]; }
  // The length of station i's control volume.
  [[nodiscard]] double length(int i) const { return lengths_[i]; }
  // One over the distance from station i to where the Laplacian finds the next value on that side.
  [[nodiscard]] double inverse_link(int i, int side) const;

  // Finds the stations that each piece holds. A solid that holds none takes the nearest, so that
  // thin parts do not vanish. Runs go on for some cells past a periodic boundary.
  [[nodiscard]] std::vector<Run> runs(const std::vector<Piece>& pieces) const;

 private:
  [[nodiscard]] int cells() const { return static_cast<int>(positions_.size()) - 2; }

  std::vector<double> positions_;
  std::vector<double> lengths_;
  std::array<bool, 2> is_zero_gradient_{};  // at a slip face or an outflow
};

struct PointState {
  float wall_coefficient = 0;  // as in BodyCell, but a face on the boundary may be solid too
  std::uint16_t body = 0;

  [[nodiscard]] bool is_solid() const { return wall_coefficient == BodyCell::solid; }
};

// All cells whose indices are in these lists, one list for each axis.
using CellSelection = std::array<std::vector<int>, 3>;

// A `point` is a cell's lower face, given by its axis, or centre_point. A point's state follows
// from the lines through it alone, so it does not depend on which cells were asked for.
class BodyLines {
 public:
  // For the given cells, which may pass a periodic boundary, and the faces of their neighbours.
  BodyLines(const Case& setup, const CellSelection& cells);
  BodyLines(const Case& setup, const Box& cells);

  // Whether the layer of cells with index i along the axis may be in or beside a body.
  [[nodiscard]] bool is_near(int axis, int i) const { return slots_[axis][i] >= 0; }

  [[nodiscard]] const Stations& stations(int point, int axis) const {
    return point == axis ? faces_[axis] : centres_[axis];
  }
  // Moves a cell from beyond a periodic boundary into the mesh.
  [[nodiscard]] Index wrapped(Index cell) const;
  [[nodiscard]] std::span<const Run> runs(int point, int axis, const Index& cell) const;
  [[nodiscard]] PointState state(int point, const Index& cell) const;
  // Bit 2 axis + side is set if the middle of that face is solid.
  [[nodiscard]] unsigned blocked_faces(const Index& cell) const;

 private:
  void add_index(const Scene& scene, int axis, int i);
  void cut_lines(const Scene& scene, int point, int axis);

  const Case& setup_;
  std::vector<Stations> faces_;
  std::vector<Stations> centres_;
  std::array<std::vector<int>, 3> indices_;  // through which lines pass
  std::array<std::vector<int>, 3> slots_;    // of each index in indices_, or -1
  std::array<std::array<std::vector<std::vector<Run>>, 3>, 4> lines_;  // [point][axis][line]
};

}  // namespace squall

// Where the bodies cut the grid lines through some of the cells. All is in the user's axes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/immersed/body_cell.hpp"
#include "solver/immersed/stations.hpp"

namespace squall {

struct PointState {
  float wall_coefficient = 0;  // as in BodyCell, but a face on a closed end may be solid too
  std::uint16_t body = 0;

  [[nodiscard]] bool is_solid() const { return wall_coefficient == BodyCell::solid; }
};

// A `point` is a face, by its axis, or centre_point. The state of one follows from the lines
// through it alone, so it does not depend on which cells were asked for.
class BodyLines {
 public:
  // For the cells of `window`, which may pass a periodic end, and the faces of their neighbours.
  BodyLines(const Case& setup, const Box& window);

  // Along an axis, the cells of the window that may be in or beside a body.
  [[nodiscard]] std::vector<int> near_cells(int axis) const;

  [[nodiscard]] const Stations& stations(int point, int axis) const {
    return point == axis ? faces_[axis] : centres_[axis];
  }
  // An index may lie past a periodic end.
  [[nodiscard]] Index wrapped(Index cell) const;
  [[nodiscard]] std::span<const Run> runs(int point, int axis, const Index& cell) const;
  [[nodiscard]] PointState state(int point, const Index& cell) const;
  // Bit 2 d + side: that face is solid.
  [[nodiscard]] unsigned blocked_faces(const Index& cell) const;

 private:
  void choose_indices(const Scene& scene, int axis);
  void cut_lines(const Scene& scene, int point, int axis);

  const Case& setup_;
  Box window_;
  std::vector<Stations> faces_;
  std::vector<Stations> centres_;
  std::array<std::vector<int>, 3> indices_;  // through which lines pass
  std::array<std::vector<int>, 3> slots_;    // of each index in indices_, or -1
  std::array<std::array<std::vector<std::vector<Run>>, 3>, 4> lines_;  // [point][axis][line]
};

}  // namespace squall

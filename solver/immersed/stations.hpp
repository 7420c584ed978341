// The faces or the centres along one axis, and which of them the bodies on a line hold.
#pragma once

#include <vector>

#include "solver/geometry/scene.hpp"

namespace squall {

// A piece of a line, and the stations that it makes solid: none if first > last.
struct Run : Piece {
  int first = 0;
  int last = 0;
};

class Stations {
 public:
  Stations(const Case& setup, int axis, bool on_faces);

  // Station -1 and the one past the last cell are periodic images or, at a closed end, the end.
  [[nodiscard]] double at(int i) const { return positions_[i + 1]; }
  // The length of station i's control volume.
  [[nodiscard]] double length(int i) const { return lengths_[i]; }
  // One over the distance from station i to where the Laplacian finds the next value on that side.
  [[nodiscard]] double inverse_link(int i, int side) const;

  // A solid stretch that holds no station takes the nearest, lest a thin part should vanish. Runs
  // go on for some cells past a periodic end.
  [[nodiscard]] std::vector<Run> runs(const std::vector<Piece>& pieces) const;

 private:
  [[nodiscard]] int cells() const { return static_cast<int>(positions_.size()) - 2; }

  std::vector<double> positions_;
  std::vector<double> lengths_;
  std::array<bool, 2> is_free_end_{};  // a ghost mirrors the value there
};

}  // namespace squall

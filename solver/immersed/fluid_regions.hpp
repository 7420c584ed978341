// The parts into which the bodies divide the fluid. All is in the user's axes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/core/index.hpp"
#include "solver/geometry/scene.hpp"

namespace squall {

// Two neighbouring cells are joined if no body lies between their centres. Time and memory grow
// with the number of grid lines along the longest axis, not with the number of cells.
class FluidRegions {
 public:
  explicit FluidRegions(const Case& setup);

  // The same number for all cells of one region; none if the cell's centre is solid.
  [[nodiscard]] std::optional<std::int64_t> region(const Index& cell);
  [[nodiscard]] Point centre(const Index& cell) const;
  // Whether no body lies on the line along `axis` through the cell, between these positions.
  [[nodiscard]] bool is_clear(const Index& cell, int axis, double from, double to) const;

 private:
  // The cells from `first` up to `end` on one line, with only fluid between their centres.
  struct Stretch {
    int first = 0;
    int end = 0;
    std::int64_t parent = 0;  // a stretch of the same region; the root is its own
  };

  [[nodiscard]] std::int64_t line_of(const Index& cell) const;
  [[nodiscard]] Index cell_of(std::int64_t line, int along) const;
  [[nodiscard]] std::vector<Stretch> cut(std::int64_t line) const;
  [[nodiscard]] bool leads_on(const Index& cell, int axis) const;
  [[nodiscard]] std::int64_t root(std::int64_t stretch);
  void join_ends(std::int64_t line);
  void join_next_line(std::int64_t line, int axis);

  const Case& setup_;
  Scene scene_;
  std::array<std::vector<double>, 3> centres_;
  int along_ = 0;
  std::array<int, 2> across_{};
  std::vector<Stretch> stretches_;
  std::vector<std::int64_t> starts_{0};  // of each line in stretches_, and their end
};

}  // namespace squall

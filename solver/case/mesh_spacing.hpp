// The laws that place the faces of one axis. Each gives the ends of its range exactly.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace squall {

struct Interval {
  double min = 0;
  double max = 1;

  [[nodiscard]] double length() const { return max - min; }
};

std::vector<double> uniform_faces(Interval range, int cells);

// `map` takes 0..1 to 0..1.
std::vector<double> mapped_faces(Interval range, int cells,
                                 const std::function<double(double)>& map);

enum class Cluster : std::uint8_t { min, max, both };

inline constexpr double max_cluster_ratio = 1e6;

// The tanh law, made just so steep that the widest cell is `ratio` times the narrowest. Cells too
// few to differ (one, or two clustered at both ends) are uniform.
std::vector<double> clustered_faces(Interval range, int cells, Cluster cluster, double ratio);

// A uniform core, from which cells grow geometrically to the ends of the range. A margin too short
// for growing cells joins the core, since a sliver of a cell would set the time step.
struct Grading {
  Interval range;
  Interval fine;
  double spacing = 1;    // the core's cells are at most this wide
  double growth = 1.05;  // above 1; no cell is more than this times its neighbour
};

// The number of cells, found without placing them, so that a count too large can be refused.
double graded_cell_count(const Grading& grading);
std::vector<double> graded_faces(const Grading& grading);

}  // namespace squall

// Curves and points on a pair of axes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/report/frame.hpp"
#include "io/report/html.hpp"

namespace squall::report {

struct Series {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;
  bool has_line = true;
  bool has_points = false;
};

// This many series have a colour each.
inline constexpr std::size_t distinct_colours = 8;

// The vertical axis is fitted to the values, with `crowding` as for axis_for().
Html chart(const Axis& horizontal, std::span<const Series> series, double crowding = 1e-3);
Html legend(std::span<const Series> series);

}  // namespace squall::report

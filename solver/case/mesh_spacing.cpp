#include "solver/case/mesh_spacing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace squall {
namespace {

// A count that is whole but for round-off must not be rounded up to the next.
constexpr double count_tolerance = 1e-9;

// Solves function(x) = target by bisection. The function must be increasing, and is never called at
// the ends of the bracket.
double solve(const std::function<double(double)>& function, double target, Interval bracket) {
  for (int n = 0; n < 100; ++n) {
    const double middle = std::midpoint(bracket.min, bracket.max);
    if (middle == bracket.min || middle == bracket.max) break;
    (function(middle) < target ? bracket.min : bracket.max) = middle;
  }
  return bracket.max;
}

// 1 - tanh(b (1 - s)) / tanh(b), in a form that does not cancel near s = 0.
double tanh_law(double s, double b) {
  return std::sinh(b * s) / (std::sinh(b) * std::cosh(b * (1 - s)));
}

// The width of a margin of `cells` cells, each exp(rate) times the last, in units of a core cell.
double margin_width(double cells, double rate) {
  return std::expm1(cells * rate) / -std::expm1(-rate);
}

// The fewest growing cells that fill a margin whose `width` is in units of a core cell.
double margin_cells(double width, double growth) {
  return std::ceil(std::log1p(width * (1 - 1 / growth)) / std::log(growth) - count_tolerance);
}

struct GradedCells {
  Interval core;
  double core_cells;
  double cells_below;
  double cells_above;
};

GradedCells lay_out(const Grading& grading, Interval core) {
  const double cells = std::max(1.0, std::ceil(core.length() / grading.spacing - count_tolerance));
  const double spacing = core.length() / cells;
  const double below = (core.min - grading.range.min) / spacing;
  const double above = (grading.range.max - core.max) / spacing;
  const GradedCells layout{core, cells, margin_cells(below, grading.growth),
                           margin_cells(above, grading.growth)};
  const auto too_short = [](double width, double count) {
    return width > 0 && std::max(count, 1.0) > width + count_tolerance;
  };
  if (too_short(below, layout.cells_below)) return lay_out(grading, {grading.range.min, core.max});
  if (too_short(above, layout.cells_above)) return lay_out(grading, {core.min, grading.range.max});
  return layout;
}

// The faces after the core's `edge`, outwards up to `end`.
std::vector<double> margin_faces(double edge, double end, int cells, double spacing,
                                 double growth) {
  const double width = std::abs(end - edge) / spacing;
  const double rate =
      solve([&](double r) { return margin_width(cells, r); }, width, {0, std::log(growth)});
  std::vector<double> faces;
  for (int i = 1; i <= cells; ++i) {
    faces.push_back(std::lerp(edge, end, margin_width(i, rate) / margin_width(cells, rate)));
  }
  return faces;
}

}  // namespace

std::vector<double> uniform_faces(Interval range, int cells) {
  return mapped_faces(range, cells, std::identity{});
}

std::vector<double> mapped_faces(Interval range, int cells,
                                 const std::function<double(double)>& map) {
  std::vector<double> faces(cells + 1, range.min);
  for (int i = 1; i < cells; ++i) {
    faces[i] = std::lerp(range.min, range.max, map(static_cast<double>(i) / cells));
  }
  faces.back() = range.max;
  return faces;
}

std::vector<double> clustered_faces(Interval range, int cells, Cluster cluster, double ratio) {
  // The law runs from a clustered end over `span` cells, a half-integer if an odd count is halved.
  const double span = cluster == Cluster::both ? cells / 2.0 : cells;
  if (ratio == 1 || span <= 1) return uniform_faces(range, cells);

  const double widest = std::ceil(span);
  const auto width_ratio = [&](double b) {
    return (tanh_law(widest / span, b) - tanh_law((widest - 1) / span, b)) / tanh_law(1 / span, b);
  };
  const double b = solve(width_ratio, ratio, {0, 40});

  const double length = range.length() * (span / cells);
  std::vector<double> faces(cells + 1);
  for (int i = 0; i <= cells; ++i) {
    const bool from_min = cluster == Cluster::min || (cluster == Cluster::both && i < span);
    faces[i] = from_min ? range.min + length * tanh_law(i / span, b)
                        : range.max - length * tanh_law((cells - i) / span, b);
  }
  faces.front() = range.min;
  faces.back() = range.max;
  return faces;
}

double graded_cell_count(const Grading& grading) {
  const GradedCells layout = lay_out(grading, grading.fine);
  return layout.cells_below + layout.core_cells + layout.cells_above;
}

std::vector<double> graded_faces(const Grading& grading) {
  const GradedCells layout = lay_out(grading, grading.fine);
  const double spacing = layout.core.length() / layout.core_cells;
  const auto below = margin_faces(layout.core.min, grading.range.min,
                                  static_cast<int>(layout.cells_below), spacing, grading.growth);
  const auto above = margin_faces(layout.core.max, grading.range.max,
                                  static_cast<int>(layout.cells_above), spacing, grading.growth);
  std::vector<double> faces = uniform_faces(layout.core, static_cast<int>(layout.core_cells));
  faces.insert(faces.begin(), below.rbegin(), below.rend());
  faces.insert(faces.end(), above.begin(), above.end());
  return faces;
}

}  // namespace squall

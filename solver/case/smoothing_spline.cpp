#include "solver/case/smoothing_spline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace squall {
namespace {

using Knot = PiecewiseLinear::Knot;

// The r.m.s. of the divided differences of that order, scaled to be that of any white noise in the
// values. The largest tenth are left out: they may be at the corners of a path.
double scatter_by_order(std::span<const Knot> rows, int order) {
  std::vector<double> squares;
  for (int first = 0; first + order < std::ssize(rows); ++first) {
    const std::span near = rows.subspan(first, order + 1);
    const double span = near.back().argument - near.front().argument;
    double sum = 0;
    double weights = 0;
    for (const Knot& own : near) {
      double weight = 1;
      for (const Knot& other : near)
        weight *= &other == &own ? 1 : span / (own.argument - other.argument);
      sum += weight * (own.value - near.front().value);
      weights += weight * weight;
    }
    squares.push_back(sum * sum / weights);
  }
  std::ranges::sort(squares);
  constexpr double kept_of_variance = 0.623;  // of a normal distribution
  squares.resize(squares.size() * 9 / 10);
  return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) /
                   (kept_of_variance * static_cast<double>(squares.size())));
}

// Noise is as large in each order of differences, while a signal's differences fall.
double scatter_of(std::span<const Knot> rows) {
  if (rows.size() < 16) return 0;
  const auto [lowest, highest] = std::ranges::minmax(rows, {}, &Knot::value);
  const double scatter = scatter_by_order(rows, 6);
  const bool is_noise =
      scatter > 0.7 * scatter_by_order(rows, 4) && scatter < (highest.value - lowest.value) / 20;
  return is_noise ? scatter : 0;
}

// With the curvatures m at the inner rows, a spline through the values g has  R m = Q' g.  The
// smoothed values are  g = y - stiffness Q m,  so  (R + stiffness Q' Q) m = Q' y.
struct Spline {
  std::vector<double> curvatures;
  std::vector<double> misfits;  // y - g

  // The matrix has five diagonals. LAPACK's rounding would depend on the processor.
  Spline(std::span<const Knot> rows, double stiffness)
      : curvatures(rows.size() + 1), misfits(rows.size()) {
    const int last = static_cast<int>(rows.size()) - 1;
    const auto gap = [&](int n) { return rows[n + 1].argument - rows[n].argument; };
    const auto column = [&](int n) {  // of Q, in the rows n - 1 to n + 1
      return n < last ? std::array{1 / gap(n - 1), -1 / gap(n - 1) - 1 / gap(n), 1 / gap(n)}
                      : std::array<double, 3>{};
    };
    std::vector<std::array<double, 3>> band(last + 2);  // from the diagonal to the right
    for (int n = 1; n < last; ++n) {
      const auto [a, b, c] = column(n);
      const auto next = column(n + 1);
      auto& [own, first, second] = band[n];
      own += (gap(n - 1) + gap(n)) / 3 + stiffness * (a * a + b * b + c * c);
      first += n + 1 < last ? gap(n) / 6 + stiffness * (b * next[0] + c * next[1]) : 0;
      second = stiffness * c * column(n + 2)[0];
      curvatures[n] += a * rows[n - 1].value + b * rows[n].value + c * rows[n + 1].value;
      for (int by = 1; by <= 2; ++by) {
        const double factor = band[n][by] / own;
        for (int m = by; m <= 2; ++m) band[n + by][m - by] -= factor * band[n][m];
        curvatures[n + by] -= factor * curvatures[n];
      }
    }
    for (int n = last - 1; n > 0; --n) {
      const auto [own, first, second] = band[n];
      curvatures[n] =
          (curvatures[n] - first * curvatures[n + 1] - second * curvatures[n + 2]) / own;
      for (int m = 0; m < 3; ++m) misfits[n - 1 + m] += stiffness * column(n)[m] * curvatures[n];
    }
    curvatures.pop_back();
  }

  [[nodiscard]] double squared_misfit() const {
    return std::inner_product(misfits.begin(), misfits.end(), misfits.begin(), 0.0);
  }
};

}  // namespace

std::vector<double> fit_smoothing_spline(std::span<Knot> rows) {
  const auto count = static_cast<double>(rows.size());
  // With a scatter that is a little underrated, next to no noise would be taken out.
  const double most_misfit = 1.25 * count * std::pow(scatter_of(rows), 2);
  Spline best(rows, 0);
  // Each factor of 16 doubles the rows that are averaged. It stops before round-off tells.
  double stiffness = std::pow((rows.back().argument - rows.front().argument) / count, 3) / 64;
  for (int n = 0; n < 40 && most_misfit > 0; ++n, stiffness *= 2) {
    Spline stiffer(rows, stiffness);
    if (stiffer.squared_misfit() > most_misfit) break;
    best = std::move(stiffer);
  }
  for (std::size_t n = 0; n < rows.size(); ++n) rows[n].value -= best.misfits[n];
  return best.curvatures;
}

}  // namespace squall

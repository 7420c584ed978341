#include "solver/diagnostics/least_squares.hpp"

#include <cmath>

namespace squall {
namespace {

// A polynomial's values at the points and, last, at the origin.
using Values = std::vector<double>;

std::vector<Values> monomials(std::span<const FitPoint> points, int dimensions) {
  std::vector<Values> terms;
  // The axis -1 stands for the factor 1.
  const auto add = [&](int a, int b) {
    Values& term = terms.emplace_back();
    for (const FitPoint& point : points) {
      term.push_back((a < 0 ? 1 : point.offset[a]) * (b < 0 ? 1 : point.offset[b]));
    }
    term.push_back(a < 0 ? 1 : 0);
  };
  for (int a = -1; a < dimensions; ++a) add(a, -1);
  const std::ptrdiff_t quadratic_terms = (dimensions + 1) * (dimensions + 2) / 2;
  if (2 * std::ssize(points) < 3 * quadratic_terms) return terms;
  for (int a = 0; a < dimensions; ++a) {
    for (int b = a; b < dimensions; ++b) add(a, b);
  }
  return terms;
}

}  // namespace

// Gram-Schmidt makes the monomials into orthonormal polynomials q. The fit of f is sum (f, q) q.
std::vector<double> fit_weights(std::span<const FitPoint> points, int dimensions) {
  const auto dot = [&](const Values& a, const Values& b) {
    double sum = 0;
    for (std::size_t n = 0; n < points.size(); ++n) sum += points[n].trust * a[n] * b[n];
    return sum;
  };
  std::vector<double> weights(points.size());
  std::vector<Values> basis;
  for (Values term : monomials(points, dimensions)) {
    const double before = dot(term, term);
    for (const Values& earlier : basis) {
      const double share = dot(term, earlier);
      for (std::size_t n = 0; n < term.size(); ++n) term[n] -= share * earlier[n];
    }
    const double left = dot(term, term);
    if (left <= 1e-10 * before) continue;
    for (double& value : term) value /= std::sqrt(left);
    for (std::size_t n = 0; n < points.size(); ++n) {
      weights[n] += points[n].trust * term[n] * term.back();
    }
    basis.push_back(term);
  }
  return weights;
}

}  // namespace squall

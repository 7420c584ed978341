// A smooth curve through measured rows, for a path whose acceleration must mean something.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/formula.hpp"

namespace squall {

// Fits the natural cubic spline of least curvature that stays within the rows' own scatter
// (Reinsch, Numer. Math. 10, 1967), which passes through rows that have none. Moves the rows onto
// it, and returns its second derivative at each. Their arguments must rise.
std::vector<double> fit_smoothing_spline(std::span<PiecewiseLinear::Knot> rows);

}  // namespace squall

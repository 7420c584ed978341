// The value of a least-squares polynomial at a point, as a weighted sum of the data.
#pragma once

#include <span>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

struct FitPoint {
  Point offset;  // from where the value is wanted, in units that make it of order one
  double trust;  // its weight in the fit
};

// A weight for each point. The polynomial is quadratic, or linear if the points are few; terms
// that the points cannot tell apart are left out.
std::vector<double> fit_weights(std::span<const FitPoint> points, int dimensions);

}  // namespace squall

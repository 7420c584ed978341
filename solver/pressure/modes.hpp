// The eigenmodes of the discrete -d2/dx2 along one axis, with no flux through closed ends.
#pragma once

#include <vector>

#include "solver/case/metrics.hpp"

namespace squall {

struct Modes {
  // By place along the transformed axis. The mean mode's is exactly zero.
  std::vector<double> eigenvalues;
  double round_trip = 1;  // what a forward and a backward transform multiply by

  // For Basis::eigenvectors: [cell][mode], to be summed over cells and over modes in turn.
  std::vector<double> analysis;
  std::vector<double> synthesis;
};

// With `halved`, as along axis 0, an FFT keeps cells / 2 + 1 complex numbers: twice as many places.
Modes find_modes(const AxisMetrics& line, Basis basis, bool halved);

}  // namespace squall

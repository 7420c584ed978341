// Numbers the outlets: the outflow faces of the domain, or the parts into which bodies cut them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/boundary/outlets.hpp"
#include "solver/case/axes.hpp"

namespace squall {

struct OutletMap {
  int count = 0;
  // By 2 d + side in internal axes, the table that OutletNumbers reads; empty if not an outflow.
  std::array<std::vector<std::uint8_t>, 6> by_face;
  OutletPressures ambient;  // of the fluid at rest beyond each outlet
};

// For the whole mesh, at a cost that grows with the area of the outflows. Throws InputError if
// there are more than most_outlets.
OutletMap number_outlets(const Case& setup, const Axes& axes);

}  // namespace squall

// The fluid at rest beyond the open faces. Its scalars have their reference values r, and its
// pressure obeys grad p = b (r - offset).
#pragma once

#include <vector>

#include "solver/case/axes.hpp"

namespace squall {

// The value at which a scalar has no buoyancy: the median of its reference over the domain. Its
// field holds the difference from this, so a constant that is added to a scalar changes nothing
// else, and costs no precision.
double offset_of(const Case& setup, const Scalar& scalar);

// A fluid that is lighter or heavier than the reference may start to move as a whole, with no
// gradient to warn the step rule. In this time it cannot yet have crossed a cell.
double first_step_of_draught(const Case& setup);

// On each face of the end 2 d + side, by OutletNumbers::place(). It is summed as the momentum
// equation sums it, so a fluid that matches the reference stays at rest to round-off.
std::vector<double> hydrostatic_pressure(const Case& setup, const Axes& axes, int end);

}  // namespace squall

// Tells the outlets apart: the outflow faces, or the parts into which bodies cut them.
#pragma once

#include "kernels/boundary/outlets.hpp"
#include "solver/case/case.hpp"

namespace squall {

template <class Real>
struct State;

struct NumberedOutlets {
  OutletNumbers numbers;
  OutletPressures ambient;  // of the fluid at rest beyond them
};

// It involves all ranks, and numbers the outlets alike on each. Throws InputError if there are too
// many.
template <class Real>
NumberedOutlets number_outlets(State<Real>& state, const Case& setup);

}  // namespace squall

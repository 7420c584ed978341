// Whether the forcing's linear drag is implicit.
#pragma once

#include "solver/case/case.hpp"

namespace squall {

// A bound on that drag's rate if it is, or else 0.
double implicit_drag_rate(const Case& setup);

}  // namespace squall

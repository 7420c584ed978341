// The point from which a body's lever arms are measured.
#pragma once

#include "solver/case/case.hpp"

namespace squall {

// Along a periodic axis an arm reaches the nearest image, so it must start amid the body. Of a body
// that is longer than the period, the period around the centre of moments counts.
Point pivot_of(const Case& setup, const Body& body);

}  // namespace squall

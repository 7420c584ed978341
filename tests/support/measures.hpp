// Measures of whole solutions, for the laws that any flow obeys.
#pragma once

#include "tests/support/trial.hpp"

namespace squall {

// The largest net outflow of a cell, as a fraction of what the largest speed would carry through
// its faces. It uses nothing of the solver's but the velocities.
double relative_divergence(Trial& trial);

// Half the sum of each face's velocity squared times the volume around that face.
double kinetic_energy(Trial& trial);

// The largest difference between a field and one whose axis axes[d] is the first one's axis d.
double difference_when_turned(const Field& first, const Field& turned, std::array<int, 3> axes);

// Bit for bit, in state, monitor and fields.
void expect_identical(Trial& a, Trial& b);

}  // namespace squall

// One device's statistics and spectra against another's.
#pragma once

#include "app/validation/comparison.hpp"

namespace squall {

// Cases with values of about 1 that between them take every path through the statistics' kernels.
std::vector<NamedCase> statistics_cases(Precision precision);

// The largest difference in any array, over the larger of 1 and that array's largest value.
Comparison compare_statistics(const Case& setup, std::int64_t steps, Device& candidate,
                              Device& reference);

}  // namespace squall

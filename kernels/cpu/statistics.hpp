// The kernels of the statistics, row by row.
#pragma once

#include "kernels/core/backend.hpp"

namespace squall::cpu {

template <class Real>
void run_statistics(const Region& region, const StatisticsKernel<Real>& kernel);

}  // namespace squall::cpu

// The kernels of the statistics, one thread to a cell.
#pragma once

#include "kernels/core/backend.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall::gpu {

template <class Real>
void run_statistics(const Queue& queue, const Region& region, const StatisticsKernel<Real>& kernel);

}  // namespace squall::gpu

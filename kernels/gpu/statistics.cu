#include "kernels/gpu/statistics.hpp"

#include "kernels/gpu/launch.cuh"
#include "kernels/statistics/kernels.hpp"

namespace squall::gpu {

template <class Real>
void run_statistics(const Queue& queue, const Region& region,
                    const StatisticsKernel<Real>& kernel) {
  std::visit([&](const auto& chosen) { launch(queue, region, chosen); }, kernel.chosen);
}

template void run_statistics(const Queue&, const Region&, const StatisticsKernel<float>&);
template void run_statistics(const Queue&, const Region&, const StatisticsKernel<double>&);

}  // namespace squall::gpu

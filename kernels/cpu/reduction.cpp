#include "kernels/cpu/reduction.hpp"

#include <vector>

#include "kernels/core/backend.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/stage.hpp"

namespace squall::cpu {
namespace {

template <class Chosen>
Chosen::Accumulator reduce_plane(const Chosen& reduction, const Box& box, int number, int k) {
  typename Chosen::Accumulator sums{};
  for (int j = box.low[1]; j < box.high[1]; ++j) {
    for (int i = box.low[0]; i < box.high[0]; ++i) reduction({i, j, k}, number, sums);
  }
  return sums;
}

template <class Chosen>
Chosen::Accumulator total_of(const Chosen& reduction) {
  if constexpr (requires { reduction.projection(); }) {
    for_each(reduction.grid.layout.with_halo(), reduction.projection());
  }
  const Region region = reduction.region();
  typename Chosen::Accumulator total{};
  for (int n = 0; n < region.count; ++n) {
    const Box& box = region.boxes[n];
    std::vector<typename Chosen::Accumulator> planes(box.extent()[2]);
#pragma omp parallel for schedule(static) if (volume(box.extent()) > worth_threads)
    for (int k = box.low[2]; k < box.high[2]; ++k) {
      planes[k - box.low[2]] = reduce_plane(reduction, box, n, k);
    }
    for (const auto& plane : planes) total.merge(plane);
  }
  return total;
}

}  // namespace

template <class Variant>
void reduce(const Variant& reductions, void* sums) {
  std::visit(
      [&]<class Chosen>(const Chosen& reduction) {
        *static_cast<Chosen::Accumulator*>(sums) = total_of(reduction);
      },
      reductions);
}

template void reduce(const Reduction<float>&, void*);
template void reduce(const Reduction<double>&, void*);
template void reduce(const StepReduction<float>&, void*);
template void reduce(const StepReduction<double>&, void*);

}  // namespace squall::cpu

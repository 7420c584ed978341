// Tables over the whole slab, a run of cells along a row at a time.
#include "kernels/forcing/tabulate.hpp"

#include <algorithm>

#include "kernels/cpu/loops.hpp"

namespace squall::cpu {
namespace {

template <class Real>
SQUALL_VECTORISED void fill_row(const FillWholeTable<Real>& __restrict kernel, int end, int j,
                                int k) {
  constexpr int width = 32;
  for (int i = 0; i < end; i += width) {
    kernel.template fill<width, 0>({i, j, k}, std::min(width, end - i));
  }
}

}  // namespace

template <class Real>
void for_each(const Region& /*region*/, const FillWholeTable<Real>& kernel) {
  for_each_row(kernel.grid.layout.interior(), [&](int /*box*/, int /*first*/, int end, int j,
                                                  int k) { fill_row(kernel, end, j, k); });
}

template void for_each(const Region&, const FillWholeTable<float>&);
template void for_each(const Region&, const FillWholeTable<double>&);

}  // namespace squall::cpu

#include "kernels/cpu/cosine.hpp"

namespace squall::cpu {
namespace {

template <class Real>
SQUALL_VECTORISED void restore_strip(const RestoreOrder<Real>& __restrict kernel, const Index first,
                                     int length) {
  Real* to = kernel.to + kernel.strides(first);
  for_each_place(kernel.order, first, length, [&](int n, std::int64_t place) SQUALL_INLINE_LAMBDA {
    to[n] = kernel.from[place];
  });
}

// Each of Twiddle's branches is decided outside a loop of its own, so that the loops vectorise.
template <class Real>
SQUALL_VECTORISED void twiddle_row(const Twiddle<Real>& given, int end, int j, int k) {
  Twiddle<Real> kernel = given;
  const auto run = [&]() SQUALL_INLINE_LAMBDA {
    SQUALL_INDEPENDENT
    for (int i = 0; i < end; ++i) kernel({i, j, k});
  };
  for_constants<0, 1>([&](auto undo) SQUALL_INLINE_LAMBDA {
    if (given.undo != (undo == 1)) return;
    kernel.undo = undo == 1;
    if (kernel.w[1] != nullptr && j != 0) return split_on(kernel.w[0] == nullptr, run);
    kernel.w[1] = nullptr;
    if (kernel.w[0] != nullptr) run();
  });
}

}  // namespace

template <class Real>
void for_each(const Region& region, const RestoreOrder<Real>& kernel) {
  for_each_strip(region.boxes[0].with(2, 0, kernel.planes),
                 [&](const Index& first, int length) { restore_strip(kernel, first, length); });
}

template <class Real>
void for_each(const Region& region, const Twiddle<Real>& kernel) {
  for_each_row(region, [&](int /*box*/, int /*first*/, int end, int j, int k) {
    twiddle_row(kernel, end, j, k);
  });
}

template void for_each(const Region&, const RestoreOrder<float>&);
template void for_each(const Region&, const RestoreOrder<double>&);
template void for_each(const Region&, const Twiddle<float>&);
template void for_each(const Region&, const Twiddle<double>&);

}  // namespace squall::cpu

// What turns a Fourier transform into a cosine one, a strip at a time.
#pragma once

#include <cstdint>

#include "kernels/cpu/loops.hpp"
#include "kernels/linear/cosine.hpp"

namespace squall::cpu {

// Calls move(n, place) for each cell of a strip, with its place in the order. Even and odd cells
// each have a fixed stride, which the loop must see to vectorise.
template <class Move>
SQUALL_INLINE void for_each_place(const TransformOrder& order, const Index& first, int length,
                                  const Move& move) {
  const std::int64_t start = order(first);
  if (order.cosine_length[0] == 0) {
    SQUALL_INDEPENDENT
    for (int n = 0; n < length; ++n) move(n, start + n);
    return;
  }
  const int odd = first[0] % 2;
  if (odd != 0) move(0, start);
  const std::int64_t rising = order(shifted(first, 0, odd));
  const std::int64_t falling = order(shifted(first, 0, odd + 1));
  const int pairs = (length - odd) / 2;
  SQUALL_INDEPENDENT
  for (int m = 0; m < pairs; ++m) {
    move(odd + 2 * m, rising + m);
    move(odd + 2 * m + 1, falling - m);
  }
  if (odd + 2 * pairs < length) move(length - 1, rising + pairs);
}

template <class Real>
SQUALL_INLINE void place_strip(const Real* values, const TransformOrder& order, const Index& first,
                               int length, Real* ordered) {
  for_each_place(order, first, length, [&](int n, std::int64_t place) SQUALL_INLINE_LAMBDA {
    ordered[place] = values[n];
  });
}

}  // namespace squall::cpu

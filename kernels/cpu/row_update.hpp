// The momentum stencil over one row of cells.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/products.hpp"
#include "kernels/momentum/stage.hpp"

namespace squall::cpu {

template <class Real, class Terms>
struct RowUpdate {
  using Stencil = ArrayStencil<Real, Terms::dimensions>;

  const Stage<Real> stage;
  const Components<const Real> velocity = read_only(stage.current);
  const Real dt = static_cast<Real>(stage.control->clock.dt);

  [[nodiscard]] SQUALL_INLINE Stencil stencil(const Index& cell) const {
    return {velocity, stage.grid.layout, stage.grid.offset(cell)};
  }

  [[nodiscard]] SQUALL_INLINE Spacings<Real> spacings(const Index& cell) const {
    return stage.grid.template spacings<Terms::uniform_planes>(cell);
  }

  SQUALL_INLINE void advance_strip(int c, const Index& first, int length) const {
    const Grid<Real>& grid = stage.grid;
    alignas(64) Strip<Real> increment;
    const bool lifts =
        Terms::forces == Forces::buoyancy && stage.equation.first_buoyant.acceleration[c] != 0;
    split_on(lifts, [&]() SQUALL_INLINE_LAMBDA {
      SQUALL_INDEPENDENT
      for (int n = 0; n < length; ++n) {
        const Index cell = shifted(first, 0, n);
        increment[n] =
            dt * Terms::tendency(grid, stage.equation, stencil(cell), spacings(cell), c, cell);
      }
    });
    if constexpr (Terms::has_products) {
      add_products(stage.equation.forcing[c], c, first, length, dt, increment.data(),
                   [&](const Index& cell) SQUALL_INLINE_LAMBDA { return stencil(cell); });
    }

    const std::int64_t at = grid.offset(first);
    blend_strip(stage.weights, velocity[c], increment.data(), stage.kept[c], stage.next[c],
                stage.increment[c], at, length);
    if (grid.is_boundary_face(c, first[c])) std::fill_n(stage.next[c] + at, c == 0 ? 1 : length, 0);
  }

  SQUALL_INLINE void note_rate(const Index& first, int length) const {
    Strip<std::uint32_t> rates;
    std::uint32_t highest = 0;
    SQUALL_INDEPENDENT
    for (int n = 0; n < length; ++n) {
      const Index cell = shifted(first, 0, n);
      rates[n] = magnitude_bits(
          Terms::rate(stage.grid, stage.equation, stencil(cell), spacings(cell), cell));
      highest = std::max(highest, rates[n]);
    }
    ArgMax& peak = stage.control->rates.flow[stage.number];
    const ArgMax so_far{std::atomic_ref(peak.key).load(std::memory_order_relaxed)};
    if (highest < so_far.magnitude()) return;
    int n = length - 1;
    while (rates[n] != highest) --n;
    peak.merge_shared(ArgMax::of(highest, stage.grid.label(shifted(first, 0, n))));
  }

  [[nodiscard]] SQUALL_INLINE double row_momentum(int c, int j, int k) const {
    constexpr int lanes = 8;  // sums that are kept apart, so that they vectorise
    const Grid<Real>& grid = stage.grid;
    const Real* next = stage.next[c] + grid.offset({0, j, k});
    const int whole = grid.cells(0) / lanes * lanes;
    std::array<double, lanes> sums{};
    for (int i = 0; i < whole; i += lanes) {
      for (int n = 0; n < lanes; ++n) sums[n] += next[i + n] * volume(spacings({i + n, j, k}), c);
    }
    double sum = 0;
    for (int i = whole; i < grid.cells(0); ++i) sum += next[i] * volume(spacings({i, j, k}), c);
    for (const double lane : sums) sum += lane;
    return sum;
  }
};

template <class Real, class Terms>
SQUALL_VECTORISED void advance_row(const RowUpdate<Real, Terms>& __restrict update, int j, int k,
                                   Momentum& momentum) {
  const Stage<Real>& stage = update.stage;
  for (int i = 0; i < stage.grid.cells(0); i += strip_length) {
    const int length = std::min(strip_length, stage.grid.cells(0) - i);
    update.note_rate({i, j, k}, length);
    update.advance_strip(0, {i, j, k}, length);
    if (Terms::dimensions == 3) update.advance_strip(1, {i, j, k}, length);
    update.advance_strip(2, {i, j, k}, length);
  }
  if (!stage.sums_momentum) return;
  momentum = {update.row_momentum(0, j, k),
              Terms::dimensions == 3 ? update.row_momentum(1, j, k) : 0,
              update.row_momentum(2, j, k)};
}

// Advances row (j, k) of a stage whose current velocity is projected.
using RowFunction = std::function<void(int j, int k, Momentum& momentum)>;

template <class Terms, class Real>
RowFunction row_function(const Stage<Real>& stage) {
  return [update = RowUpdate<Real, Terms>{stage}](int j, int k, Momentum& momentum) {
    advance_row(update, j, k, momentum);
  };
}

// For a stencil of radius 2, which is compiled apart.
template <class Real>
RowFunction wide_row_function(const Stage<Real>& stage);

}  // namespace squall::cpu

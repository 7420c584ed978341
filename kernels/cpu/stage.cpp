#include "kernels/cpu/stage.hpp"

#include <algorithm>

#include "kernels/cpu/cosine.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/pipe.hpp"
#include "kernels/cpu/row_update.hpp"

namespace squall::cpu {
namespace {

template <class Real>
SQUALL_VECTORISED void project_row(const Project<Real>& __restrict projection, int first, int end,
                                   int j, int k) {
  const Grid<Real>& grid = projection.grid;
  for_constants<0, 1, 2>([&](auto c) SQUALL_INLINE_LAMBDA {
    if (!grid.spans(c)) return;
    Real* row = projection.result[c] + grid.offset({0, j, k});
    const int start = std::max(first, 0);  // where the row is aligned
    for (int i = first; i < start; ++i) row[i] = projection.state.projected(grid, c, {i, j, k});
    SQUALL_INDEPENDENT
    for (int i = start; i < end; ++i) row[i] = projection.state.projected(grid, c, {i, j, k});
  });
}

// Whether the row has upper faces that wrap, lie on a boundary or come from another rank.
template <class Real>
SQUALL_INLINE bool is_upper_row(const Grid<Real>& grid, int j, int k) {
  return (grid.spans(1) && j == grid.cells(1) - 1) || k == grid.cells(2) - 1;
}

// Of the cells from `first` on in its row, whose upper faces are in place.
template <class Real, int Dimensions>
SQUALL_INLINE void divergence_strip(const Stage<Real>& stage, const Components<const Real>& next,
                                    const Index& first, int length) {
  const Grid<Real>& grid = stage.grid;
  alignas(64) Strip<Real> values;
  for (int n = 0; n < length; ++n) {
    const Index cell = shifted(first, 0, n);
    const ArrayStencil<Real, Dimensions> u{next, grid.layout, grid.offset(cell)};
    values[n] = divergence(u, grid.spacings(cell));
  }
  place_strip(values.data(), stage.divergence_order, first, length, stage.divergence);
}

template <class Real>
SQUALL_VECTORISED void divergence_row(const RetakeDivergence<Real>& __restrict retake, int first,
                                      int end, int j, int k) {
  const Stage<Real>& stage = retake.stage;
  const Grid<Real>& grid = stage.grid;
  const Components<const Real> next{stage.next[0], stage.next[1], stage.next[2]};
  const int inner = is_upper_row(grid, j, k) ? first : end;
  if (inner == grid.cells(0)) {
    stage.next[0][grid.offset({inner, j, k})] = upper_face(stage, 0, {inner - 1, j, k});
  }
  for (int i = first; i < inner; i += strip_length) {
    const int length = std::min(strip_length, inner - i);
    if (grid.layout.is_2d) {
      divergence_strip<Real, 2>(stage, next, {i, j, k}, length);
    } else {
      divergence_strip<Real, 3>(stage, next, {i, j, k}, length);
    }
  }
  for (int i = inner; i < end; ++i) retake({i, j, k});
}

}  // namespace

// A row is projected, advanced a plane later, and gives its divergence a plane after that, so that
// each value comes from memory once.
template <class Real>
void advance(const Stage<Real>& stage, std::span<Momentum> row_momentum) {
  const Grid<Real>& grid = stage.grid;
  const Box halo = grid.layout.with_halo();
  const auto is_inside = [&](int j, int k) {
    return j >= 0 && j < grid.cells(1) && k >= 0 && k < grid.cells(2);
  };
  const Project<Real> projection{
      grid, {read_only(stage.current), stage.potential, stage.control}, stage.current};
  const RetakeDivergence<Real> retake{stage};

  RowFunction advance_row;
  if (grid.layout.radius == 2) {
    advance_row = wide_row_function(stage);
  } else {
    with_terms(grid, stage.equation,
               [&]<class Terms>(Terms) { advance_row = row_function<Terms>(stage); });
  }
  pipe_rows(
      halo, grid.layout.radius,
      [&](int j, int k) {
        if (stage.potential != nullptr) project_row(projection, halo.low[0], halo.high[0], j, k);
      },
      [&](int j, int k) {
        if (is_inside(j, k)) advance_row(j, k, row_momentum[std::int64_t{k} * grid.cells(1) + j]);
      },
      [&](int j, int k) {
        if (!is_inside(j, k) || is_upper_row(grid, j, k)) return;
        divergence_row(retake, 0, grid.cells(0), j, k);
      });
  if (!stage.sums_momentum) return;
  stage.control->momentum = {};
  for (const Momentum& row : row_momentum) stage.control->momentum.merge(row);
}

template <class Real>
void finish_divergence(const Stage<Real>& stage) {
  const Grid<Real>& grid = stage.grid;
  Region upper_layers;
  for (int d = 0; d < 3; ++d) {
    if (d == 0 ? !grid.axis[0].open[1] : !grid.spans(d)) continue;
    upper_layers.add(grid.layout.interior().with(d, grid.cells(d) - 1, grid.cells(d)));
  }
  for_each(upper_layers, RetakeDivergence<Real>{stage});
}

template <class Real>
void for_each(const Region& region, const RetakeDivergence<Real>& retake) {
  for_each_row(region, [&](int /*box*/, int first, int end, int j, int k) {
    divergence_row(retake, first, end, j, k);
  });
}

template <class Real>
void for_each(const Region& region, const Project<Real>& projection) {
  for_each_row(region, [&](int /*box*/, int first, int end, int j, int k) {
    project_row(projection, first, end, j, k);
  });
}

template void advance(const Stage<float>&, std::span<Momentum>);
template void advance(const Stage<double>&, std::span<Momentum>);
template void finish_divergence(const Stage<float>&);
template void finish_divergence(const Stage<double>&);
template void for_each(const Region&, const RetakeDivergence<float>&);
template void for_each(const Region&, const RetakeDivergence<double>&);
template void for_each(const Region&, const Project<float>&);
template void for_each(const Region&, const Project<double>&);

}  // namespace squall::cpu

// Implicit diffusion on the CPU: a field at a time, on whole lines.
#include <algorithm>

#include "kernels/cpu/tridiagonal.hpp"
#include "kernels/linear/implicit_diffusion.hpp"

namespace squall::cpu {
namespace {

// The cells in which the field may change: all but those of a normal velocity on the boundary.
template <class Real>
Box free_cells(const Grid<Real>& grid, const Diffusing<Real>& field) {
  Box box = grid.layout.interior();
  if (field.is_boundary_face(grid, box.low)) box.low[field.component] = 1;
  return box;
}

// Calls work(number of the field, first cell, length) for each strip of free cells.
template <class Kernel, class Work>
void for_each_free_strip(const Kernel& kernel, const Work& work) {
  for_each_strip(kernel.grid.layout.interior(), [&](const Index& first, int length) {
    for (int number = 0; number < kernel.fields.count; ++number) {
      const Index low = free_cells(kernel.grid, kernel.fields.field[number]).low;
      const int fixed = std::max(low[0] - first[0], 0);
      if (first[1] < low[1] || first[2] < low[2] || fixed == length) continue;
      work(number, shifted(first, 0, fixed), length - fixed);
    }
  });
}

// Calls use(n, base) for each cell of a strip.
template <class Real, class Use>
SQUALL_INLINE void for_each_base(const Grid<Real>& grid, const Diffusing<Real>& field,
                                 const CarriedPressure<Real>& pressure, const Index& first,
                                 int length, const Use& use) {
  const auto carry = static_cast<Real>(pressure.interval.carry());
  alignas(64) Strip<Real> bases;
  for_constants<no_component, 0, 1, 2>([&](auto c) SQUALL_INLINE_LAMBDA {
    if (c != field.component) return;
    for (int n = 0; n < length; ++n) {
      bases[n] = field.base(grid, pressure, carry, c, shifted(first, 0, n));
    }
  });
  SQUALL_INDEPENDENT
  for (int n = 0; n < length; ++n) use(n, bases[n]);
}

template <class Real>
SQUALL_VECTORISED void add_diffusion(const AddDiffusion<Real>& __restrict kernel, int number,
                                     const Index first, int length) {
  const Grid<Real>& grid = kernel.grid;
  const Diffusing<Real>& field = kernel.fields.field[number];
  alignas(64) Strip<Real> laplacian;
  for (int n = 0; n < length; ++n) laplacian[n] = 0;
  const Diffusing<Real> unmasked{
      .component = field.component, .current = field.current, .boundary = {}, .mask = {}};
  for_constants<0, 1, 2>([&](auto d) SQUALL_INLINE_LAMBDA {
    const auto add = [&](const Diffusing<Real>& chosen) SQUALL_INLINE_LAMBDA {
      for (int n = 0; n < length; ++n) {
        laplacian[n] += chosen.second_derivative(grid, d, shifted(first, 0, n));
      }
    };
    if (kernel.is_implicit[d]) field.mask.bits == nullptr ? add(unmasked) : add(field);
  });
  const Real spread = kernel.fields.spread(field);
  Real* next = field.next + grid.offset(first);
  for_each_base(grid, field, kernel.fields.pressure, first, length,
                [&](int n, Real base) SQUALL_INLINE_LAMBDA {
                  next[n] = AddDiffusion<Real>::increment(next[n], base, spread, laplacian[n]);
                });
}

template <class Real>
SQUALL_VECTORISED void add_base(const SolveDiffusion<Real>& __restrict kernel, int number,
                                const Index first, int length) {
  const Diffusing<Real>& field = kernel.fields.field[number];
  Real* next = field.next + kernel.grid.offset(first);
  for_each_base(kernel.grid, field, kernel.fields.pressure, first, length,
                [&](int n, Real base) SQUALL_INLINE_LAMBDA { next[n] += base; });
}

// The axis along which the lines of a bundle lie side by side.
int bundle_axis(const Layout& layout, int d) {
  if (d != 0) return 0;
  return layout.is_2d ? 2 : 1;
}

// Parallel lines, as solve_bundle() takes them. They are Alike, with one matrix, unless there are
// bodies. Adjacent lines touch in memory.
template <class Real, bool Alike, bool Adjacent>
class DiffusionBundle {
 public:
  using Line = DiffusionLine<Real>;

  static constexpr bool alike = Alike;
  const int rows;
  const int width;

  DiffusionBundle(const SolveDiffusion<Real>& kernel, int number, const Index& first, int lines)
      : rows(kernel.shape.cells[kernel.shape.axis]),
        width(lines),
        line_(line_from(kernel, number, first)),
        column_(kernel.shape.column(number, first)) {
    const int beside = bundle_axis(kernel.grid.layout, kernel.shape.axis);
    aside_ = kernel.grid.offset(along(beside, 1));
    column_step_ = kernel.shape.column(0, along(beside, 1));
    for (int n = 0; n < width; ++n) {
      const Line line = line_from(kernel, number, shifted(first, beside, n));
      for (int place = 0; place < 3; ++place) {
        const auto ends = place < 2 ? line.ends(line.end_row(place)) : typename Line::EndTerms{};
        end_leak_[place][n] = ends.leak;
        end_source_[place][n] = ends.source;
      }
    }
  }

  SQUALL_INLINE void prepare(int r) {
    if (Adjacent && r + rows_ahead < rows) prefetch(&value(r + rows_ahead, 0), width);
    place_ = r == line_.end_row(1) ? 1 : 2;
    if (r == line_.end_row(0)) place_ = 0;
    const int distinct = Alike ? 1 : width;
    for (int n = 0; n < distinct; ++n) conductance_[n] = line_.conductance(r, aside(n));
    for (int n = 0; n < distinct; ++n) mass_[n] = line_.mass(r, aside(n));
  }
  [[nodiscard]] SQUALL_INLINE Segment<Real> first_row(int n) const {
    if (!line_.is_boundary_face(0)) return row(0, n);
    Segment<Real> fixed = Line::boundary_row();
    fixed.source.high = value(0, n);  // so that an open face is solved to what it holds
    return fixed;
  }
  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int r, int n) const {
    const int m = Alike ? 0 : n;
    return Line::row_of(conductance_[m], mass_[m], {end_leak_[place_][m], end_source_[place_][n]},
                        value(r, n));
  }
  [[nodiscard]] SQUALL_INLINE Real& value(int r, int n) const { return (&line_.next(r))[aside(n)]; }
  [[nodiscard]] SQUALL_INLINE int column(int n) const { return column_ + n * column_step_; }

 private:
  [[nodiscard]] Line line_from(const SolveDiffusion<Real>& kernel, int number,
                               const Index& first) const {
    return {kernel.grid, kernel.fields.field[number], kernel.fields, kernel.shape.axis, first,
            rows};
  }
  [[nodiscard]] SQUALL_INLINE std::int64_t aside(int n) const { return Adjacent ? n : n * aside_; }

  Line line_;
  int column_;
  int column_step_;
  std::int64_t aside_;
  int place_ = 0;  // of the row in hand: beside the lower end, the upper one, or neither
  alignas(64) std::array<Strip<Real>, 3> end_leak_;
  std::array<Strip<Real>, 3> end_source_;
  Strip<Real> conductance_;
  Strip<Real> mass_;
};

// `cells` holds the free cells of the bundle's lines.
template <class Real, bool Alike, bool Adjacent>
void solve_lines_of(const SolveDiffusion<Real>& kernel, int number, const Box& cells) {
  const int d = kernel.shape.axis;
  const int width = cells.extent()[bundle_axis(kernel.grid.layout, d)];
  solve_bundle(
      DiffusionBundle<Real, Alike, Adjacent>(kernel, number, cells.with(d, 0, 1).low, width),
      kernel.pass, kernel.partitions, kernel.ends);
}

template <class Real>
auto choose_solver(const Diffusing<Real>& field, int d) {
  if (field.mask.bits == nullptr && field.wall_coefficient == nullptr) {
    return d == 0 ? solve_lines_of<Real, true, false> : solve_lines_of<Real, true, true>;
  }
  return d == 0 ? solve_lines_of<Real, false, false> : solve_lines_of<Real, false, true>;
}

}  // namespace

template <class Real>
void for_each(const Region& /*region*/, const AddDiffusion<Real>& kernel) {
  for_each_free_strip(kernel, [&](auto... strip) { add_diffusion(kernel, strip...); });
}

// Lines that lie on the boundary throughout are left out: among ranks, their ends are never read.
template <class Real>
void for_each(const Region& /*region*/, const SolveDiffusion<Real>& kernel) {
  const Layout& layout = kernel.grid.layout;
  const int d = kernel.shape.axis;
  const int beside = bundle_axis(layout, d);
  const int other = 3 - d - beside;
  const int width = d == 0 || layout.is_2d ? narrow_bundle : wide_bundle;
  const int bundles = divide_up(layout.cells[beside], width);
#pragma omp parallel for collapse(3) schedule(static) if (volume(layout.cells) > worth_threads)
  for (int layer = 0; layer < layout.cells[other]; ++layer) {
    for (int bundle = 0; bundle < bundles; ++bundle) {
      for (int number = 0; number < kernel.fields.count; ++number) {
        const Diffusing<Real>& field = kernel.fields.field[number];
        const Box free = free_cells(kernel.grid, field);
        const Box cells = free.with(other, std::max(layer, free.low[other]), layer + 1)
                              .with(beside, std::max(bundle * width, free.low[beside]),
                                    std::min((bundle + 1) * width, free.high[beside]));
        if (volume(cells.extent()) > 0) choose_solver(field, d)(kernel, number, cells);
      }
    }
  }
  if (kernel.is_last && kernel.pass != TridiagonalPass::condense) {
    for_each_free_strip(kernel, [&](auto... strip) { add_base(kernel, strip...); });
  }
}

template void for_each(const Region&, const AddDiffusion<float>&);
template void for_each(const Region&, const AddDiffusion<double>&);
template void for_each(const Region&, const SolveDiffusion<float>&);
template void for_each(const Region&, const SolveDiffusion<double>&);

}  // namespace squall::cpu

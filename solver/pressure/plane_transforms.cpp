#include "solver/pressure/plane_transforms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace squall {
namespace {

// A square matrix, or its transpose, with its rows padded as by dense_rows().
std::vector<double> laid_out(const std::vector<double>& matrix, int order, bool transposed) {
  const Strides from{order, 0};
  const Strides to = dense_rows(order, order);
  std::vector<double> result(to.plane);
  for (int j = 0; j < order; ++j) {
    for (int i = 0; i < order; ++i) {
      result[to.in_plane(i, j)] = matrix[transposed ? from.in_plane(j, i) : from.in_plane(i, j)];
    }
  }
  return result;
}

// Plans the passes of one direction. `outer` is a pass's layout on the side of the cells, and
// `inner` that on the side of the modes.
template <class Real>
struct Planner {
  const Case& setup;
  const Axes& axes;
  const std::array<Modes, 2>& modes;
  Index cells;
  bool backward;
  Backend<Real>& backend;
  Storage& storage;

  [[nodiscard]] bool is_cosine(int d) const { return axes.basis[d] == Basis::cosine; }

  [[nodiscard]] AxisEnds ends(int d) const { return AxisMetrics(setup, axes.user[d]).ends(); }

  [[nodiscard]] Pass<Real> restore_order(const Strides& outer, const TransformOrder& inner) const {
    return {[outer, inner, extent = cells, &loops = backend](Real* from, Real* to) {
      loops.for_each(RestoreOrder<Real>::launch(extent),
                     RestoreOrder<Real>{extent[2], from, inner, to, outer});
    }};
  }

  // The transform along axis d as a product. A plane is a column-major matrix; axis 0 is a column.
  [[nodiscard]] Pass<Real> product(int d, const Strides& outer, const Strides& inner) const {
    const std::vector<double>& by_cell = backward ? modes[d].synthesis : modes[d].analysis;
    const bool as_stored = (d == 0) != backward;
    const Strides& from = backward ? inner : outer;
    const Strides& to = backward ? outer : inner;
    return {backend.plan(ProductPlan<Real>{
        .matrix = storage.upload_as<Real>(laid_out(by_cell, cells[d], !as_stored)),
        .matrix_leading = dense_rows(cells[d], 1).row,
        .matrix_on_left = d == 0,
        .rows = cells[0],
        .columns = d == 0 ? cells[1] * cells[2] : cells[1],
        .batches = d == 0 ? 1 : cells[2],
        .from = {from.row, from.plane},
        .to = {to.row, to.plane}})};
  }

  [[nodiscard]] Pass<Real> fourier(const Strides& outer, const Strides& inner) const {
    return {backend.plan(FourierPlan{.cells = cells,
                                     .both_axes = axes.basis[1] != Basis::eigenvectors,
                                     .backward = backward,
                                     .real = outer,
                                     .modes = as_complex(inner)})};
  }

  [[nodiscard]] RealModesTransform<Real> real_modes(const Strides& outer,
                                                    const Strides& inner) const {
    return backend.plan(RealModesPlan{.cells = cells,
                                      .cells_of_all_ranks = volume(axes.cells),
                                      .ends = {ends(0), ends(1)},
                                      .both_axes = axes.basis[1] != Basis::eigenvectors,
                                      .backward = backward,
                                      .from = backward ? inner : outer,
                                      .to = backward ? outer : inner});
  }

  [[nodiscard]] const Complex<Real>* twiddle_factors(int d) const {
    if (!is_cosine(d)) return nullptr;
    std::vector<Complex<Real>> factors(cells[d]);
    for (int k = 0; k < cells[d]; ++k) {
      const double angle = -std::numbers::pi * k / (2 * cells[d]);
      factors[k] = {static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))};
    }
    return storage.upload(factors);
  }

  [[nodiscard]] Pass<Real> twiddle(const Strides& strides) const {
    Twiddle<Real> kernel{
        {twiddle_factors(0), twiddle_factors(1)}, cells[1], backward, nullptr, as_complex(strides)};
    return {
        [kernel, box = kernel.launch(cells), &loops = backend](Real* data, Real* /*same*/) mutable {
          kernel.modes = reinterpret_cast<Complex<Real>*>(data);
          loops.for_each(box, kernel);
        },
        true};
  }

  // A product along axis 1 is the pass nearest the cells, since only its batch of planes can skip a
  // field's ghost rows. If the device offers a transform `to_real_modes`, that replaces the FFT,
  // the twiddle and the reordering.
  [[nodiscard]] std::vector<Pass<Real>> passes(
      const Strides& outermost, const PlaneShapes& shapes,
      const RealModesTransform<Real>& to_real_modes) const {
    const bool twiddles = !to_real_modes && (is_cosine(0) || is_cosine(1));
    std::vector<Pass<Real>> all;
    const auto outer = [&] { return all.empty() ? outermost : shapes.cells.strides; };
    if (twiddles && backward) all.push_back(restore_order(outermost, shapes.cells));
    if (axes.basis[1] == Basis::eigenvectors && cells[1] > 1) {
      all.push_back(product(1, outer(), shapes.cells.strides));
    }
    if (axes.basis[0] == Basis::eigenvectors) {
      all.push_back(product(0, outer(), shapes.modes));
    } else if (to_real_modes) {
      const auto run = backward ? real_modes(outer(), shapes.modes) : to_real_modes;
      all.push_back({[run](Real* from, Real* to) { run(from, to, {}); }, !backward});
    } else {
      all.push_back(fourier(outer(), shapes.modes));
    }
    if (twiddles) all.push_back(twiddle(shapes.modes));
    if (backward) std::ranges::reverse(all);
    return all;
  }
};

// With the bases that an FFT library and matrix products can serve.
Axes for_libraries(Axes axes) {
  std::ranges::replace(axes.basis, Basis::sine, Basis::eigenvectors);
  return axes;
}

// Asks the back end for its own transform, along both axes or else the first, and sets the bases in
// `axes` to match. It may have a fast one for a uniform axis that would otherwise be a product.
template <class Real>
RealModesTransform<Real> ask_for_real_modes(const Case& setup, Axes& axes, const Index& cells,
                                            Backend<Real>& backend, Storage& storage) {
  const Strides dense = dense_rows(cells[0], cells[1]);
  for (int count = 2; count > 0; --count) {
    Axes asked = for_libraries(axes);
    for (int d = 0; d < count; ++d) asked.basis[d] = trigonometric_basis(setup, axes.user[d]);
    if (asked.basis[0] == Basis::eigenvectors) break;
    const Planner<Real> planner{setup, asked, {}, cells, false, backend, storage};
    if (auto offered = planner.real_modes(dense, dense)) {
      axes = asked;
      return offered;
    }
  }
  axes = for_libraries(axes);
  return {};
}

}  // namespace

PlaneShapes::PlaneShapes(const Axes& axes, bool for_library)
    : cells{dense_rows(axes.cells[0], axes.cells[1])}, modes(cells.strides) {
  if (!for_library) return;
  if (axes.basis[0] != Basis::eigenvectors)
    modes = dense_rows(2 * (axes.cells[0] / 2 + 1), axes.cells[1]);
  for (int d = 0; d < 2; ++d) {
    if (axes.basis[d] == Basis::cosine) cells.cosine_length[d] = axes.cells[d];
  }
}

template <class Real>
PlaneTransforms<Real>::PlaneTransforms(const Subdomain& local, Axes axes, const Layout& layout,
                                       Backend<Real>& backend, Storage& storage)
    : to_real_modes(ask_for_real_modes(local.setup, axes, layout.cells, backend, storage)),
      basis(axes.basis),
      shapes(axes, !to_real_modes) {
  const Case& setup = local.setup;
  for (int d = 0; d < 2; ++d) {
    modes[d] =
        find_modes(AxisMetrics(setup, axes.user[d]), axes.basis[d], d == 0 && !to_real_modes);
  }
  const bool one_row = layout.cells[1] == 1;
  const Strides field{one_row ? layout.strides.plane : layout.strides.row, layout.strides.plane};
  const auto passes = [&](bool back, int planes) {
    const Index cells{layout.cells[0], layout.cells[1], planes};
    return Planner<Real>{setup, axes, modes, cells, back, backend, storage}.passes(
        back ? field : shapes.cells.strides, shapes, to_real_modes);
  };
  const int planes = layout.cells[slab_axis];
  forward = passes(false, planes);
  backward = passes(true, planes);
  if (!to_real_modes || basis[1] == Basis::eigenvectors || !has_ends_to_send(local)) return;
  backward_of_end = passes(true, axes.ghosts);
  backward_of_middle = passes(true, planes + 1 - 2 * axes.ghosts);
}

template struct PlaneTransforms<float>;
template struct PlaneTransforms<double>;

}  // namespace squall

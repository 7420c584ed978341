#include "solver/statistics/line_transform.hpp"

#include "solver/pressure/plane_transforms.hpp"
#include "solver/statistics/axis_sum.hpp"

namespace squall {
namespace {

// The ranks share out transposed lines along the last axis, so in 2D that is not the missing one.
Index order_of(int axis, bool is_2d) {
  if (axis != slab_axis) return {axis, 1 - axis, slab_axis};
  return is_2d ? Index{slab_axis, 1, 0} : Index{slab_axis, 0, 1};
}

}  // namespace

FourierShapes::FourierShapes(const Index& extent)
    : cells(extent),
      real(dense_rows(extent[0], extent[1])),
      modes(dense_rows(2 * (extent[0] / 2 + 1), extent[1])) {}

FourierPlan FourierShapes::plan(bool both_axes) const {
  return {cells, both_axes, false, real, as_complex(modes)};
}

LineLayout::LineLayout(const Axes& axes, const Slab& slab, int axis, const Index& slab_cells,
                       bool upper_faces)
    : order(order_of(axis, axes.is_2d)),
      cells(in_order(slab_cells)),
      extra{0, upper_faces && !axes.is_2d ? 1 : 0, upper_faces ? 1 : 0},
      length(axis == slab_axis ? axes.cells[axis] : slab_cells[axis]),
      ranks(axis == slab_axis ? slab.count : 1),
      rank(axis == slab_axis ? slab.number : 0) {}

template <class Real>
LineTransform<Real>::LineTransform(State<Real>& state, const LineLayout& lines,
                                   const std::array<Real*, 2>& buffers)
    : state_(state),
      lines_(lines),
      buffers_(buffers),
      shapes_(lines.shapes()),
      transform_(state.backend->plan(shapes_.plan(false))) {}

template <class Real>
View<const Real> LineTransform<Real>::run(CopyDeviation<Real> source) const {
  const Box all = lines_.input();
  const bool transposes = lines_.ranks > 1;
  source.field.steps = lines_.in_order(source.field.steps);
  source.mean.steps = lines_.in_order(source.mean.steps);
  source.fluid.own.steps = lines_.in_order(source.fluid.own.steps);
  source.fluid.of_bin.steps = lines_.in_order(source.fluid.of_bin.steps);
  source.copy = {buffers_[0], transposes ? dense_steps(all.high, {}) : Steps::of(shapes_.real)};
  state_.backend->for_each(all, source);
  if (transposes) transpose();
  transform_(buffers_[0], buffers_[1]);
  return {buffers_[1] - shapes_.modes.of_plane(lines_.modes().low[2]),
          {{2, shapes_.modes.row, shapes_.modes.plane}}};
}

// From pieces of all lines in the first buffer, by way of the second, to whole lines in the first.
template <class Real>
void LineTransform<Real>::transpose() const {
  const std::int64_t rows = shapes_.cells[1];
  const std::int64_t plane = rows * lines_.cells[0];
  const int own = lines_.planes(lines_.rank);
  Exchange exchange;
  for (int peer = 0; peer < lines_.ranks; ++peer) {
    const Slab theirs(state_.axes, peer, lines_.ranks);
    exchange.send(peer, buffers_[0] + lines_.first_plane(peer) * plane,
                  lines_.planes(peer) * plane);
    exchange.receive(peer, buffers_[1] + theirs.first * rows * own, theirs.planes * rows * own);
  }
  state_.communicator.start_exchange(std::move(exchange));
  state_.communicator.finish_exchanges();
  for (int peer = 0; peer < lines_.ranks; ++peer) {
    const Slab theirs(state_.axes, peer, lines_.ranks);
    const Box piece{.high = {theirs.planes, shapes_.cells[1], own}};
    const View<const Real> arrived{buffers_[1] + theirs.first * rows * own,
                                   dense_steps(piece.high, {})};
    const View<Real> whole{buffers_[0] + theirs.first, Steps::of(shapes_.real)};
    state_.backend->for_each(piece, CopyDeviation<Real>{arrived, {}, 0, whole});
  }
}

template class LineTransform<float>;
template class LineTransform<double>;

}  // namespace squall

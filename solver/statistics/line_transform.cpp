#include "solver/statistics/line_transform.hpp"

#include <algorithm>

#include "solver/pressure/plane_transforms.hpp"
#include "solver/statistics/axis_sum.hpp"

namespace squall {
namespace {

// The last axis is the one along which traded lines are shared out, so it must be a real one.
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

template <class Real>
LineTransform<Real>::LineTransform(State<Real>& state, int axis, const Index& cells, bool overlap)
    : state_(state),
      order_(order_of(axis, state.axes.is_2d)),
      cells_(in_order(cells)),
      extra_{0, overlap && !state.axes.is_2d ? 1 : 0, overlap ? 1 : 0},
      is_traded_(axis == slab_axis && !state.communicator.is_alone()),
      length_(axis == slab_axis ? state.axes.cells[axis] : cells[axis]),
      shapes_({length_, cells_[1] + extra_[1],
               std::max(1, line_count(state.communicator.ranks().rank()))}),
      transform_(state.backend->plan(shapes_.plan(false))) {}

template <class Real>
int LineTransform<Real>::first_line(int rank) const {
  if (!is_traded_) return 0;
  return static_cast<int>(std::int64_t{cells_[2]} * rank / state_.communicator.ranks().size());
}

template <class Real>
int LineTransform<Real>::line_count(int rank) const {
  return (is_traded_ ? first_line(rank + 1) - first_line(rank) : cells_[2]) + extra_[2];
}

template <class Real>
Box LineTransform<Real>::modes() const {
  const int rank = state_.communicator.ranks().rank();
  const int first = first_line(rank);
  return {{0, 0, first}, {length_ / 2 + 1, cells_[1], first + line_count(rank) - extra_[2]}};
}

template <class Real>
std::int64_t LineTransform<Real>::buffer_size() const {
  return std::max(shapes_.size(), volume({cells_[0], shapes_.cells[1], cells_[2] + extra_[2]}));
}

template <class Real>
View<const Real> LineTransform<Real>::run(CopyDeviation<Real> source,
                                          const std::array<Real*, 2>& buffers) const {
  const Box all{.high = {cells_[0], shapes_.cells[1], cells_[2] + extra_[2]}};
  source.field.steps = in_order(source.field.steps);
  source.mean.steps = in_order(source.mean.steps);
  source.copy = {buffers[0], is_traded_ ? dense_steps(all.high, {}) : Steps::of(shapes_.real)};
  state_.backend->run(all, {source});
  if (is_traded_) trade(buffers);
  transform_(buffers[0], buffers[1]);
  return {buffers[1] - shapes_.modes.of_plane(modes().low[2]),
          {{2, shapes_.modes.row, shapes_.modes.plane}}};
}

// From pieces of all lines in the first buffer, by way of the second, to whole lines in the first.
template <class Real>
void LineTransform<Real>::trade(const std::array<Real*, 2>& buffers) const {
  const Ranks& ranks = state_.communicator.ranks();
  const std::int64_t rows = shapes_.cells[1];
  const int own = line_count(ranks.rank());
  Exchange exchange;
  for (int peer = 0; peer < ranks.size(); ++peer) {
    const Slab theirs(state_.axes, peer, ranks.size());
    exchange.send(peer, buffers[0] + first_line(peer) * rows * cells_[0],
                  line_count(peer) * rows * cells_[0]);
    exchange.receive(peer, buffers[1] + theirs.first * rows * own, theirs.planes * rows * own);
  }
  state_.communicator.start_exchange(std::move(exchange));
  state_.communicator.finish_exchange();
  for (int peer = 0; peer < ranks.size(); ++peer) {
    const Slab theirs(state_.axes, peer, ranks.size());
    const Box piece{.high = {theirs.planes, shapes_.cells[1], own}};
    const View<const Real> arrived{buffers[1] + theirs.first * rows * own,
                                   dense_steps(piece.high, {})};
    state_.backend->run(piece,
                        {CopyDeviation<Real>{
                            arrived, {}, 0, {buffers[0] + theirs.first, Steps::of(shapes_.real)}}});
  }
}

template class LineTransform<float>;
template class LineTransform<double>;

}  // namespace squall

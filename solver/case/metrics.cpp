#include "solver/case/metrics.hpp"

#include <algorithm>
#include <bit>

namespace squall {

AxisMetrics::AxisMetrics(const Case& setup, int user_axis)
    : periodic_(user_axis >= setup.mesh.dimensions || setup.is_periodic(user_axis)),
      holds_pressure_{setup.boundary[user_axis][0].kind == BoundaryKind::pressure,
                      setup.boundary[user_axis][1].kind == BoundaryKind::pressure},
      faces_(setup.mesh.faces[user_axis]) {
  // The FFT's eigenvalues assume widths that are exactly equal.
  const int n = setup.mesh.cells(user_axis);
  const bool uniform = setup.mesh.is_uniform(user_axis);
  widths_ = tabulate(
      0, n, [&](int i) { return uniform ? (end(1) - end(0)) / n : faces_[i + 1] - faces_[i]; });
}

int AxisMetrics::image_of_ghost(int i) const {
  const int n = cells();
  if (periodic_) return (i % n + n) % n;
  return std::clamp(i < 0 ? -1 - i : std::min(i, 2 * n - 1 - i), 0, n - 1);
}

template <class Real>
Grid<Real> make_grid(const Case& setup, const Axes& axes, const Slab& slab, Storage& storage) {
  const auto last_label = static_cast<std::uint64_t>(volume(axes.cells) - 1);
  Grid<Real> grid{.layout = slab_layout<Real>(axes, slab),
                  .axis = {},
                  .first_plane = slab.first,
                  .label_shift = std::max(0, static_cast<int>(std::bit_width(last_label)) - 32)};
  for (int d = 0; d < 3; ++d) {
    const AxisMetrics line(setup, axes.user[d]);
    const int first = d == slab_axis ? slab.first : 0;
    const int count = grid.cells(d);
    const auto table = [&]<class T>(const T*& view, const auto& function) {
      const auto values = tabulate(first - most_ghosts, count + 2 * most_ghosts, function);
      view = storage.upload_as<T>(values) + most_ghosts;
    };
    GridAxis<Real>& axis = grid.axis[d];
    table(axis.inv_width, [&](int i) { return 1 / line.width(i); });
    table(axis.inv_gap, [&](int i) { return 1 / line.gap(i); });
    table(axis.share_below, [&](int i) { return line.width(i - 1) / (4 * line.gap(i)); });
    table(axis.width, [&](int i) { return line.width(i); });
    const auto skew = [](double before, double after) {
      return (after - before) / (after + before);
    };
    table(axis.centre_skew, [&](int i) { return skew(line.gap(i), line.gap(i + 1)); });
    table(axis.face_skew, [&](int i) { return skew(line.width(i - 1), line.width(i)); });
    table(axis.face, [&](int i) {
      return i == line.cells() && !line.is_periodic() ? line.end(1) : line.face(i);
    });
    table(axis.centre, [&](int i) { return line.face(i) + line.width(i) / 2; });
    if (setup.mesh.is_uniform(axes.user[d])) {
      axis.uniform_width = static_cast<Real>(line.width(0));
      axis.uniform_inv_width = static_cast<Real>(1 / line.width(0));
    }

    const Edge around = d == slab_axis && slab.has_neighbours ? Edge::neighbour : Edge::wrap;
    const Edge at_end = line.is_periodic() ? around : Edge::physical;
    axis.edge = {first == 0 ? at_end : Edge::neighbour,
                 first + count == line.cells() ? at_end : Edge::neighbour};
    for (int side = 0; side < 2; ++side) {
      const BoundaryKind kind = setup.boundary[axes.user[d]][side].kind;
      axis.open[side] = axis.edge[side] == Edge::physical && is_open(kind);
      axis.holds_pressure[side] = axis.open[side] && kind == BoundaryKind::pressure;
    }
    axis.end = {line.end(0), line.end(1)};
  }
  return grid;
}

template Grid<float> make_grid(const Case&, const Axes&, const Slab&, Storage&);
template Grid<double> make_grid(const Case&, const Axes&, const Slab&, Storage&);

}  // namespace squall

#include "solver/statistics/spectra.hpp"

#include <algorithm>
#include <numbers>

#include "solver/statistics/extent.hpp"

namespace squall {

template <class Real>
Spectra<Real>::Spectra(const Case& setup, State<Real>& state, const Moments<Real>& moments,
                       Tables<Real>& tables, Adder<Real>& adder)
    : setup_(setup), state_(state), moments_(moments), tables_(tables), adder_(adder) {
  if (!averaging_of(setup).spectra) return;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (suits_spectrum(setup, axis)) add_lines(state.axes.internal[axis]);
  }
  if (suits_shells(setup)) add_shells();
  for (Real*& buffer : buffers_) buffer = state.storage.template allocate<Real>(buffer_size_);
}

template <class Real>
const LineTransform<Real>& Spectra<Real>::new_transform(int d, const Index& cells, bool overlap) {
  const LineTransform<Real>& transform = transforms_.emplace_back(state_, d, cells, overlap);
  buffer_size_ = std::max(buffer_size_, transform.buffer_size());
  return transform;
}

template <class Real>
void Spectra<Real>::add_lines(int d) {
  const Grid<Real>& grid = state_.grid;
  const LineTransform<Real>& lines = new_transform(d, grid.layout.cells, true);
  AxisFlags summed = moments_.averaged();
  std::array weights{moments_.weights(0), moments_.weights(1), moments_.weights(2)};
  const bool crosses_ranks = summed[slab_axis];
  if (crosses_ranks) weights[slab_axis] += grid.first_plane;
  summed[d] = false;
  weights[d] = nullptr;
  const AxisSum over(lines.modes(), lines.in_order(summed), lines.in_order(weights));
  adder_.expect(over, 1);

  Index extent = grid.layout.cells;
  extent[d] = lines.modes().high[0];
  const Steps own_steps = dense_steps(lines.in_order(extent), over.summed);
  Bins bins{{.high = bin_extent(extent, summed)}, {}, !crosses_ranks};
  for (int n = 0; n < 3; ++n) bins.steps[lines.in_order(Index{0, 1, 2})[n]] = own_steps[n];

  add_tables(
      state_.axes.user[d], d, bins,
      [=, this, &lines](const CopyDeviation<Real>& source, int c, std::span<double> all) {
        const View<const Real> modes = lines.run(source, buffers_);
        const Index upper = c == d ? here() : lines.in_order(Variable::to_upper_face(c));
        const std::span own = all.subspan(own_steps(lines.modes().low),
                                          volume(lines.modes().extent()) > 0 ? over.bins : 0);
        if (!own.empty()) {
          adder_.sum(over, LinePower<Real>{modes, modes.steps(upper), lines.length()}, own.data());
        }
        if (crosses_ranks) adder_.sum_over_ranks(all, own);
      });
}

template <class Real>
void Spectra<Real>::add_shells() {
  const Axes& axes = state_.axes;
  const FourierShapes planes(state_.grid.layout.cells);
  const Transform<Real> transform = state_.backend->plan(planes.plan(!axes.is_2d));
  buffer_size_ = std::max(buffer_size_, planes.size());
  const LineTransform<Real>& lines = new_transform(
      slab_axis, {2 * (planes.cells[0] / 2 + 1), planes.cells[1], planes.cells[2]}, false);

  const std::vector<double> shells = wavenumbers(setup_.mesh, in_shells);
  const auto count = static_cast<int>(shells.size());
  const AxisSum over(lines.modes().with(0, 0, count), {false, true, true}, {});
  adder_.expect(over, 1);
  std::array<double, 3> fundamental{};
  for (int d = 0; d < 3; ++d) {
    fundamental[d] = 2 * std::numbers::pi / setup_.mesh.length(axes.user[d]) / shells[1];
  }

  const int d = axes.internal[0];
  Bins bins{single_cell.with(d, 0, count)};
  bins.steps[d] = 1;
  add_tables(in_shells, d, bins,
             [=, this, &lines](CopyDeviation<Real> source, int /*c*/, std::span<double> all) {
               source.copy = {buffers_[0], Steps::of(planes.real)};
               state_.backend->run(Box{.high = planes.cells}, {source});
               transform(buffers_[0], buffers_[1]);
               const View<const Real> modes =
                   lines.run({{buffers_[1], Steps::of(planes.modes)}, {}, 0, {}}, buffers_);
               const std::span own = all.first(over.runs > 0 ? all.size() : 0);
               if (!own.empty()) {
                 adder_.sum(over, ShellPower<Real>{modes, axes.cells, fundamental, axes.is_2d},
                            own.data());
               }
               adder_.sum_over_ranks(all, own);
             });
}

template <class Real>
void Spectra<Real>::add_tables(int axis, int d, const Bins& bins, const Measure& measure) {
  Steps wavenumber{};
  wavenumber[d] = 1;
  for (const Variable& variable : moments_.variables()) {
    const Table& mean = *variable.mean;
    const std::string name = variable.name + spectrum_suffix(axis);
    Table& table = tables_.add(name, bins, mean.places, {Averages::spectra});
    tables_.publish(name, table, mean.places);
    if (axis == in_shells && mean.places.size() > 1) {
      tables_.publish("kinetic_energy" + spectrum_suffix(axis), table, {0}, Result::half_sum);
    }

    table.measure = [&table, &variable, &mean, measure] {
      const auto [data, strides, level] = variable.fields();
      for (const int c : variable.operands) {
        const int value = Variable::value_of(c);
        measure(
            {{data[c], Steps::of(strides)}, mean.view(mean.sample, value).read_only(), level, {}},
            c, table.values(table.sample, value, 1));
      }
    };
    table.update = [this, &table, &variable, &mean, wavenumber](Averages which, double share) {
      for (const int c : variable.operands) {
        const int value = Variable::value_of(c);
        state_.backend->run(table.bins.box,
                            {UpdateMoments<Square>{{Variable::to_upper_face(c)},
                                                   variable.as_other(mean.sample, c),
                                                   variable.as_other(mean.average(which), c),
                                                   table.view(table.sample, value).read_only(),
                                                   table.view(table.average(which), value),
                                                   share,
                                                   wavenumber}});
      }
    };
  }
}

template class Spectra<float>;
template class Spectra<double>;

}  // namespace squall

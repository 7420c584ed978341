#include "solver/diagnostics/probes.hpp"

#include <algorithm>
#include <span>

#include "kernels/diagnostics/sample.hpp"
#include "solver/diagnostics/probe_weights.hpp"
#include "solver/diagnostics/readings.hpp"

namespace squall {
namespace {

void add_probe_columns(const Case& setup, MonitorColumns& columns) {
  for (int probe = 0; probe < std::ssize(setup.probes); ++probe) {
    const std::string prefix = setup.probes[probe].name + ".";
    for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
      columns.push_back({prefix + "uvw"[axis],
                         [=](const Readings& now) { return now.probed_velocity[axis][probe]; },
                         &FlowScales::speed});
    }
    columns.push_back({prefix + "p",
                       [=](const Readings& now) { return now.probed_pressure[probe]; },
                       &FlowScales::pressure});
    for (int n = 0; n < std::ssize(setup.scalars); ++n) {
      columns.push_back({prefix + setup.scalars[n].name,
                         [=](const Readings& now) {
                           return now.scalars[n].offset + now.scalars[n].probed[probe];
                         },
                         [n](const FlowScales& size) { return size.scalars[n]; }});
    }
  }
}

}  // namespace

// Probes are read between steps.
constexpr Feature probe_feature{
    .is_used = [](const Subdomain& local) { return !local.setup.probes.empty(); },
    .needs = [](const Subdomain&) { return Needs::none(); },
    .add_columns = add_probe_columns};

template <class Real>
ProbeStencil<Real>::ProbeStencil(const Case& setup, State<Real>& state, int component,
                                 bool use_ghosts)
    : state_(state), probes_(setup.probes.size()) {
  const Grid<Real>& grid = state.grid;
  const Index& user = state.axes.user;
  std::vector<std::int64_t> offsets;
  for (std::size_t n = 0; n < probes_; ++n) {
    for (const auto& [cell, weight] :
         probe_weights(setup, setup.probes[n].at, component, use_ghosts)) {
      // A ghost past the domain's boundary belongs to the slab beside it.
      const int plane = cell[user[slab_axis]];
      const int owned = std::clamp(plane, 0, state.axes.cells[slab_axis] - 1) - grid.first_plane;
      if (owned < 0 || owned >= grid.cells(slab_axis)) continue;
      terms_.push_back({n, weight});
      offsets.push_back(grid.offset({cell[user[0]], cell[user[1]], plane - grid.first_plane}));
    }
  }
  if (offsets.empty()) return;
  offsets_ = state.storage.upload(offsets);
  values_ = state.storage.template allocate<double>(offsets.size());
}

template <class Real>
std::vector<double> ProbeStencil<Real>::read(const Real* field) const {
  std::vector<double> values(terms_.size());
  if (!terms_.empty()) {
    state_.backend->for_each(List{std::ssize(terms_)}.region(),
                             Gather<Real>{field, offsets_, values_});
    state_.device.copy(values.data(), values_, values.size() * sizeof(double));
    state_.device.wait();
  }
  std::vector<double> mine(probes_);
  for (std::size_t n = 0; n < terms_.size(); ++n)
    mine[terms_[n].probe] += terms_[n].weight * values[n];

  Ranks& ranks = state_.communicator.ranks();
  std::vector<double> by_rank(probes_ * ranks.size());
  ranks.gather_all(std::as_bytes(std::span(mine)), std::as_writable_bytes(std::span(by_rank)));
  std::vector<double> total(probes_);
  for (std::size_t n = 0; n < by_rank.size(); ++n) total[n % probes_] += by_rank[n];
  return total;
}

template class ProbeStencil<float>;
template class ProbeStencil<double>;

}  // namespace squall

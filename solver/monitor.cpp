#include "solver/monitor.hpp"

#include <cmath>

#include "solver/failure.hpp"

namespace squall {

template <class Real>
Monitor<Real>::Monitor(const Case& flow, Domain<Real>& domain, const Scalars<Real>& scalars,
                       Observer<Real>& observer)
    : flow_(flow),
      domain_(domain),
      scalars_(scalars),
      observer_(observer),
      columns_(monitor_columns(flow)) {
  if (flow.probes.empty()) return;
  probes_.emplace_back(flow, domain, no_component, true);
  probes_.emplace_back(flow, domain, no_component, false);
  for (int axis = 0; axis < flow.mesh.dimensions; ++axis)
    probes_.emplace_back(flow, domain, axis, true);
}

template <class Real>
std::vector<double> Monitor<Real>::row(const Clock& clock) {
  Readings readings(flow_, domain_.axes);
  readings.clock = clock;
  readings.fluid_volume = domain_.bodies.fluid_volume();
  read_flow(readings);
  for (int n = 0; n < scalars_.count(); ++n) read_scalar(n, readings);

  std::vector<double> row;
  row.reserve(columns_.size());
  for (const MonitorColumn& column : columns_) row.push_back(readings.value(column, row));
  return row;
}

template <class Real>
void Monitor<Real>::read_flow(Readings& readings) {
  const Grid<Real>& grid = domain_.grid;
  readings.flow = observer_.flow();
  const Components<const Real> velocity = observer_.velocity();
  if (!std::isfinite(readings.flow.rate.value())) {
    throw_if_diverged(flow_, grid.label_shift, {Failure::Cause::velocity, readings.flow.rate},
                      readings.clock);
  }
  readings.walls = observer_.survey(WallSurvey<Real>{
      grid, velocity, beside_walls(grid, domain_.drives.walls), domain_.bodies.mask(),
      domain_.drives.viscosity, observer_.eddy_viscosity()});
  if (!probes_.empty()) {
    for (int axis = 0; axis < flow_.mesh.dimensions; ++axis) {
      readings.probed_velocity[axis] =
          probes_[2 + axis].read(velocity[domain_.axes.internal[axis]]);
    }
    readings.probed_pressure = probes_[1].read(observer_.pressure().field);
    for (double& pressure : readings.probed_pressure) pressure -= observer_.pressure().level;
  }
  readings.loads = observer_.loads();
  readings.bulk_acceleration = observer_.bulk_acceleration();
}

template <class Real>
void Monitor<Real>::read_scalar(int n, Readings& readings) {
  const Grid<Real>& grid = domain_.grid;
  Readings::OfScalar& scalar = readings.scalars.emplace_back();
  scalar.offset = scalars_.offset(n);
  scalar.tally = observer_.survey(ScalarSurvey<Real>{grid, scalars_.mask(n), scalars_.field(n)});
  if (!std::isfinite(scalar.tally.integral)) {
    throw_if_diverged(flow_, grid.label_shift, {Failure::Cause::scalar, scalar.tally.worst},
                      readings.clock);
  }
  scalar.ends =
      observer_.survey(EndFluxSurvey<Real>{scalars_.rate_stage(n, nullptr), scalar.offset});
  if (domain_.bodies.any()) scalar.body_fluxes = observer_.scalar_rates(n).body_fluxes;
  if (!probes_.empty()) scalar.probed = probes_[0].read(scalars_.field(n));
}

template class Monitor<float>;
template class Monitor<double>;

}  // namespace squall

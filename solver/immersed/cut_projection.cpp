#include "solver/immersed/cut_projection.hpp"

#include "solver/state.hpp"

namespace squall {

template <class Real>
CutProjection<Real>::CutProjection(State<Real>& state)
    : state_(state),
      pressure_(state.fields[carried_pressure_name].arrays[0]),
      correction_(state.fields[iteration_fields_name].arrays[0]),
      direction_(state.fields[iteration_fields_name].arrays[1]),
      iteration_(state.storage.template allocate<Iteration>(1)),
      vectors_(state.storage.template allocate<BandVectors<Real>>(state.bodies.band.count)) {}

template <class Real>
PressureImpulse<Real> CutProjection<Real>::impulse(const Control* step, double weight) const {
  return {pressure_, state_.control, step, weight, state_.given.viscosity};
}

template <class Real>
CutOperator<Real> CutProjection<Real>::operator_of(const PressureImpulse<Real>& guess) const {
  return {state_.grid, state_.bodies.band, guess, iteration_, vectors_};
}

template <class Real>
void CutProjection<Real>::solve_into(Real* field, Real* spare) {
  state_.pressure.solve(state_.scratch.whole(spare), field);
  exchange_halo(state_.communicator, state_.grid, field, {1, 1});
}

template <class Real>
void CutProjection<Real>::solve(const Request& request) {
  const Backend<Real>& backend = *state_.backend;
  const CutOperator<Real> cut = operator_of(request.guess);
  const std::array<bool, 3> held = request.holds_bulk ? state_.bulk.held : std::array<bool, 3>{};
  solve_into(request.potential, request.spare);
  const auto hold_bulk = [&] {
    if (held == std::array<bool, 3>{}) return;
    state_.reduce_on_all_ranks(&iteration_->sums,
                               DirectionReduction<Real>{cut, request.potential, true, held});
    backend.for_each(single_cell, BeginBulkChange<Real>{iteration_, request.guess, state_.bulk,
                                                        request.fraction, request.bulk_rates});
  };
  hold_bulk();
  if (state_.motion)
    state_.motion->push(request.potential, Pushing::change_over_guess, request.guess);
  state_.reduce_on_all_ranks(&iteration_->residual,
                             FirstResidualReduction<Real>{cut, request.potential, held,
                                                          request.judged_by, request.is_projected});
  backend.for_each(single_cell, JudgeResidual{iteration_, state_.control, request.tolerance,
                                              request.is_projected, true});
  state_.device.repeat_while(&iteration_->goes_on, [&] { iterate(request, held); });
  backend.for_each(cut.band.region(), RelaxSlivers<Real>{cut, request.potential, Real{2} / 3});
  hold_bulk();
}

template <class Real>
void CutProjection<Real>::iterate(const Request& request, const std::array<bool, 3>& held) {
  const Backend<Real>& backend = *state_.backend;
  const Layout& layout = state_.grid.layout;
  const CutOperator<Real> cut = operator_of(request.guess);
  const PressureSolver<Real>& direct = state_.pressure;
  backend.for_each(layout.interior(), ClearSource<Real>{direct.source(), direct.source_order()});
  backend.for_each(cut.band.region(), PlaceResidual<Real>{cut.band.cells, vectors_, direct.source(),
                                                          direct.source_order()});
  state_.pressure.solve(state_.scratch.whole(request.spare), correction_);
  backend.for_each(cut.band.region(), RelaxSlivers<Real>{cut, correction_});
  exchange_halo(state_.communicator, state_.grid, correction_, {1, 1});
  if (state_.motion) state_.motion->push(correction_, Pushing::change, request.guess);
  state_.reduce_on_all_ranks(&iteration_->sums,
                             DirectionReduction<Real>{cut, correction_, false, held});
  backend.for_each(single_cell, ChooseDirection{iteration_});
  backend.for_each(layout.interior(), FollowDirection<Real>{layout.strides, iteration_, correction_,
                                                            direction_, request.potential});
  state_.reduce_on_all_ranks(&iteration_->residual, NextResidualReduction<Real>{cut});
  backend.for_each(single_cell, JudgeResidual{iteration_, state_.control, request.tolerance,
                                              request.is_projected, false});
}

template <class Real>
std::array<double, 3> CutProjection<Real>::bulk_change() const {
  return state_.device.download(&iteration_->bulk_change);
}

template <class Real>
void CutProjection<Real>::weigh(const PressureImpulse<Real>& guess, const Real* potential,
                                const Components<Real>& velocity) {
  state_.backend->for_each(state_.bodies.band.region(),
                           WeighCutFaces<Real>{operator_of(guess), potential, velocity});
}

template <class Real>
void CutProjection<Real>::finish(const Request& request, const Components<Real>& velocity,
                                 double share, bool zeroes_potential) {
  const Grid<Real>& grid = state_.grid;
  state_.fill_ghosts({}, request.potential, 1);
  if (state_.motion) state_.motion->yield(request.potential, request.guess, share, velocity);
  weigh(request.guess, request.potential, velocity);
  state_.backend->for_each(
      grid.projected_cells(),
      FinishProjection<Real>{grid, state_.bodies.mask, request.guess, iteration_, request.potential,
                             velocity, share > 0 ? pressure_ : nullptr, share,
                             zeroes_potential ? state_.potential : nullptr});
  state_.backend->for_each(single_cell, FinishBulkChange{state_.control, iteration_, share});
  if (share > 0) state_.fill_ghosts({}, pressure_, 1);
}

template <class Real>
void CutProjection<Real>::carry(const PressureImpulse<Real>& impulse) {
  const Layout& layout = state_.grid.layout;
  state_.backend->for_each(layout.interior(), CarryImpulse<Real>{layout.strides, impulse,
                                                                 state_.potential, state_.control});
}

template class CutProjection<float>;
template class CutProjection<double>;

}  // namespace squall

#include "solver/physics/scalars.hpp"

#include <utility>

#include "solver/boundary/hydrostatics.hpp"
#include "solver/parallel/halo.hpp"

namespace squall {

template <class Real>
Scalars<Real>::Scalars(const Case& setup, State<Real>& state, const Real* eddy_viscosity)
    : setup_(setup), state_(state) {
  for (int n = 0; std::cmp_less(n, setup.scalars.size()); ++n) {
    One& scalar = scalars_.emplace_back(make(n));
    scalar.stage.eddy_viscosity = eddy_viscosity;
    for (int set = 0; set < 3 && scalar.stage.buoyancy > 0; ++set) {
      buoyant_[set].push_back({scalar.sets[set], scalar.stage.lift});
    }
  }
  for (int set = 0; set < 3 && !buoyant_[set].empty(); ++set) {
    buoyant_on_device_[set] = state.storage.upload(buoyant_[set]);
  }
}

template <class Real>
Scalars<Real>::One Scalars<Real>::make(int n) {
  const Scalar& scalar = setup_.scalars[n];
  const Axes& axes = state_.axes;
  const auto formula = [&](const Expression& expression) {
    return upload_formula(expression, axes, state_.storage);
  };
  const double offset = offset_of(setup_, scalar);
  const auto condition = [&](const ScalarCondition& given) {
    const bool is_value = given.kind == ScalarCondition::Kind::value;
    return Condition{is_value, formula(given.amount.less(is_value ? offset : 0))};
  };
  std::vector<Condition> on_bodies;
  on_bodies.reserve(setup_.bodies.size());
  for (const Body& body : setup_.bodies) on_bodies.push_back(condition(body.scalars[n]));
  const auto holds = [&](int body) { return on_bodies[body].is_value; };

  Diffusing<Real> diffusing;
  diffusing.diffusivity = static_cast<Real>(scalar.diffusivity);
  diffusing.mask = state_.bodies.make_mask(holds);
  if (state_.implicit.is_on())
    diffusing.wall_coefficient = state_.bodies.make_wall_coefficients(centre_point, holds);
  for (int face = 0; face < 6; ++face) {
    const int axis = axes.user[face / 2];
    is_outflow_[face / 2][face % 2] = setup_.boundary[axis][face % 2].kind == BoundaryKind::outflow;
    if (is_outflow_[face / 2][face % 2]) continue;
    diffusing.ends[face / 2][face % 2] = condition(scalar.boundary[axis][face % 2]);
  }

  ScalarStage<Real> stage;
  stage.grid = state_.grid;
  stage.mask = diffusing.mask;
  stage.diffusivity = state_.plan.template explicit_part<Real>(scalar.diffusivity, axes.user);
  stage.inv_prandtl = static_cast<Real>(1 / setup_.turbulence.prandtl);
  stage.source = formula(scalar.source);
  for (int c = 0; c < 3; ++c) stage.lift[c] = static_cast<Real>(scalar.buoyancy[axes.user[c]]);
  stage.buoyancy = static_cast<Real>(scalar.buoyancy_size());
  return {{state_.new_field(), state_.new_field(), state_.new_field()},
          offset,
          formula(scalar.initial.less(offset)),
          formula(scalar.ambient().less(offset)),
          stage,
          diffusing,
          state_.storage.upload(on_bodies)};
}

template <class Real>
void Scalars<Real>::set_initial(int n) {
  const std::uint64_t own_seed = scramble(setup_.initial.seed) + n;
  state_.backend->for_each(
      state_.grid.layout.interior(),
      SetInitialField<Real>{state_.grid, scalars_[n].initial, setup_.scalars[n].noise, own_seed,
                            state_.axes.user, no_component, field(n)});
}

template <class Real>
void Scalars<Real>::fill_ghosts_of_state() {
  for (const One& scalar : scalars_) fill_ghosts(scalar, 0, 1);
}

template <class Real>
std::span<const ScalarStage<Real>> Scalars<Real>::begin(const RkStage& rk, int number) {
  begun_.clear();
  for (const One& scalar : scalars_) {
    ScalarStage<Real>& stage = begun_.emplace_back(scalar.stage);
    rk.apply_to(stage, scalar.sets);
    stage.flow = {read_only(state_.velocity[rk.current]), state_.potential, state_.control};
    stage.control = state_.control;
    stage.number = number;
  }
  return begun_;
}

template <class Real>
void Scalars<Real>::finish(const RkStage& rk, const StageInterval& interval) {
  for (int n = 0; n < count(); ++n) {
    const One& scalar = scalars_[n];
    const ScalarStage<Real>& stage = begun_[n];
    DiffusingFields<Real> fields{{scalar.diffusing}, 1, {nullptr, interval}};
    fields.field[0].current = stage.current;
    fields.field[0].next = stage.next;
    state_.implicit.advance(fields, [&](const StageInterval& held) {
      state_.backend->for_each(state_.bodies.region(), at_bodies(n, stage, held));
    });
    fill_ghosts(scalar, rk.next, rk.ends_at);
  }
}

template <class Real>
void Scalars<Real>::add_buoyancy(MomentumEquation<Real>& equation, int set) const {
  if (buoyant_[set].empty()) return;
  equation.buoyant = buoyant_on_device_[set];
  equation.buoyant_count = static_cast<int>(buoyant_[set].size());
  equation.first_buoyant = buoyant_[set].front();
}

template <class Real>
void Scalars<Real>::predict_source_rates(bool linear_ones) const {
  StepRates& rates = state_.control->rates;
  for (int n = 0; n < count(); ++n) {
    const Scalar& scalar = setup_.scalars[n];
    const bool is_coupled = scalar.buoyancy_size() > 0 && scalar.source.uses(velocity_variable, 3);
    if (!is_coupled || has_changing_coupling(scalar) == linear_ones) continue;
    state_.backend->for_each(
        state_.grid.layout.interior(),
        PredictSourceRate<Real>{rate_stage(n, state_.control), linear_ones,
                                linear_ones ? &rates.linear_sources : &rates.other_sources});
  }
}

template <class Real>
ScalarStage<Real> Scalars<Real>::rate_stage(int n, Control* control) const {
  const One& scalar = scalars_[n];
  ScalarStage<Real> stage = scalar.stage;
  stage.flow = state_.unprojected();
  stage.diffusivity.fill(scalar.diffusing.diffusivity);
  stage.weights.tendency = 1;
  stage.current = scalar.sets[0];
  stage.next = scalar.sets[1];
  stage.control = control;
  return stage;
}

template <class Real>
ImposeBodyScalar<Real> Scalars<Real>::at_bodies(int n, const ScalarStage<Real>& stage,
                                                const StageInterval& interval) const {
  return {stage, state_.bodies.cells(), scalars_[n].on_bodies, scalars_[n].diffusing.diffusivity,
          interval};
}

template <class Real>
void Scalars<Real>::fill_ghosts(const One& scalar, int set, double fraction) {
  const Grid<Real>& grid = state_.grid;
  start_halo_exchange<Real>(state_.communicator, grid,
                            {{scalar.sets[set], ghost_width, ghost_width}});
  state_.communicator.finish_exchange();
  state_.backend->for_each(
      ghost_shell(grid, ghost_width),
      FillScalarGhosts<Real>{grid, scalar.diffusing.ends, is_outflow_, scalar.reference,
                             scalar.stage.lift, scalar.sets[set], state_.control, fraction});
}

template class Scalars<float>;
template class Scalars<double>;

}  // namespace squall

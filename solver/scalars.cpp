#include "solver/scalars.hpp"

#include <utility>

#include "solver/halo.hpp"
#include "solver/hydrostatics.hpp"

namespace squall {

template <class Real>
Scalars<Real>::Scalars(const Case& flow, Domain<Real>& domain, const Real* eddy_viscosity)
    : flow_(flow), domain_(domain) {
  for (int n = 0; std::cmp_less(n, flow.scalars.size()); ++n) {
    One& scalar = scalars_.emplace_back(make(n));
    scalar.stage.eddy_viscosity = eddy_viscosity;
    for (int set = 0; set < 3 && scalar.stage.buoyancy > 0; ++set) {
      buoyant_[set].push_back({scalar.sets[set], scalar.stage.lift});
    }
  }
  for (int set = 0; set < 3 && !buoyant_[set].empty(); ++set) {
    buoyant_on_device_[set] = domain.storage.upload(buoyant_[set]);
  }
}

template <class Real>
Scalars<Real>::One Scalars<Real>::make(int n) {
  const Scalar& scalar = flow_.scalars[n];
  const Axes& axes = domain_.axes;
  const auto formula = [&](const Expression& expression) {
    return upload_formula(expression, axes, domain_.storage);
  };
  const double offset = offset_of(flow_, scalar);
  const auto condition = [&](const ScalarCondition& given) {
    const bool is_value = given.kind == ScalarCondition::Kind::value;
    return Condition{is_value, formula(given.amount.less(is_value ? offset : 0))};
  };
  std::vector<Condition> on_bodies;
  on_bodies.reserve(flow_.bodies.size());
  for (const Body& body : flow_.bodies) on_bodies.push_back(condition(body.scalars[n]));
  const auto holds = [&](int body) { return on_bodies[body].is_value; };

  Diffusing<Real> diffusing;
  diffusing.diffusivity = static_cast<Real>(scalar.diffusivity);
  diffusing.mask = domain_.bodies.make_mask(holds);
  if (domain_.implicit.is_on())
    diffusing.closeness = domain_.bodies.make_closeness(centre_point, holds);
  for (int face = 0; face < 6; ++face) {
    const int axis = axes.user[face / 2];
    is_outflow_[face / 2][face % 2] = flow_.boundary[axis][face % 2].kind == BoundaryKind::outflow;
    if (is_outflow_[face / 2][face % 2]) continue;
    diffusing.ends[face / 2][face % 2] = condition(scalar.boundary[axis][face % 2]);
  }

  ScalarStage<Real> stage;
  stage.grid = domain_.grid;
  stage.mask = diffusing.mask;
  stage.diffusivity = domain_.plan.template explicit_part<Real>(scalar.diffusivity, axes.user);
  stage.inv_prandtl = static_cast<Real>(1 / flow_.turbulence.prandtl);
  stage.source = formula(scalar.source);
  for (int c = 0; c < 3; ++c) stage.lift[c] = static_cast<Real>(scalar.buoyancy[axes.user[c]]);
  stage.buoyancy = static_cast<Real>(scalar.buoyancy_size());
  return {{domain_.new_field(), domain_.new_field(), domain_.new_field()},
          offset,
          formula(scalar.initial.less(offset)),
          formula(scalar.ambient().less(offset)),
          stage,
          diffusing,
          domain_.storage.upload(on_bodies)};
}

template <class Real>
void Scalars<Real>::set_initial(int n) {
  const std::uint64_t own_seed = scramble(flow_.initial.seed) + n;
  domain_.backend->for_each(
      domain_.grid.layout.interior(),
      SetInitialField<Real>{domain_.grid, scalars_[n].initial, flow_.scalars[n].noise, own_seed,
                            domain_.axes.user, no_component, field(n)});
}

template <class Real>
void Scalars<Real>::fill_ghosts_of_state() {
  for (const One& scalar : scalars_) fill_ghosts(scalar, 0, 1);
}

template <class Real>
std::span<const ScalarStage<Real>> Scalars<Real>::begin(const StageRecipe& recipe, int number) {
  begun_.clear();
  for (const One& scalar : scalars_) {
    ScalarStage<Real>& stage = begun_.emplace_back(scalar.stage);
    recipe.apply_to(stage, scalar.sets);
    stage.flow = {read_only(domain_.velocity[recipe.current]), domain_.potential, domain_.control};
    stage.control = domain_.control;
    stage.number = number;
  }
  return begun_;
}

template <class Real>
void Scalars<Real>::finish(const StageRecipe& recipe, const Span& span) {
  for (int n = 0; n < count(); ++n) {
    const One& scalar = scalars_[n];
    const ScalarStage<Real>& stage = begun_[n];
    DiffusingFields<Real> fields{{scalar.diffusing}, 1, {nullptr, span}};
    fields.field[0].current = stage.current;
    fields.field[0].next = stage.next;
    domain_.implicit.advance(fields, [&](const Span& held) {
      domain_.backend->for_each(domain_.bodies.region(), at_bodies(n, stage, held));
    });
    fill_ghosts(scalar, recipe.next, recipe.ends_at);
  }
}

template <class Real>
void Scalars<Real>::add_buoyancy(Physics<Real>& physics, int set) const {
  if (buoyant_[set].empty()) return;
  physics.buoyant = buoyant_on_device_[set];
  physics.buoyant_count = static_cast<int>(buoyant_[set].size());
  physics.first_buoyant = buoyant_[set].front();
}

template <class Real>
void Scalars<Real>::look_at_sources(bool linear_ones) const {
  Rates& rates = domain_.control->rates;
  for (int n = 0; n < count(); ++n) {
    const Scalar& scalar = flow_.scalars[n];
    const bool is_coupled = scalar.buoyancy_size() > 0 && scalar.source.uses(velocity_variable, 3);
    if (!is_coupled || has_changing_coupling(scalar) == linear_ones) continue;
    domain_.backend->for_each(
        domain_.grid.layout.interior(),
        LookAtSource<Real>{rate_stage(n, domain_.control), linear_ones,
                           linear_ones ? &rates.linear_sources : &rates.other_sources});
  }
}

template <class Real>
ScalarStage<Real> Scalars<Real>::rate_stage(int n, Control* control) const {
  const One& scalar = scalars_[n];
  ScalarStage<Real> stage = scalar.stage;
  stage.flow = domain_.state();
  stage.diffusivity.fill(scalar.diffusing.diffusivity);
  stage.weights.tendency = 1;
  stage.current = scalar.sets[0];
  stage.next = scalar.sets[1];
  stage.control = control;
  return stage;
}

template <class Real>
HoldScalarAtBodies<Real> Scalars<Real>::at_bodies(int n, const ScalarStage<Real>& stage,
                                                  const Span& span) const {
  return {stage, domain_.bodies.cells(), scalars_[n].on_bodies, scalars_[n].diffusing.diffusivity,
          span};
}

template <class Real>
void Scalars<Real>::fill_ghosts(const One& scalar, int set, double fraction) {
  const Grid<Real>& grid = domain_.grid;
  post_halo<Real>(domain_.courier, grid, {{scalar.sets[set], ghost_width, ghost_width}});
  domain_.courier.collect();
  domain_.backend->for_each(
      ghost_shell(grid, ghost_width),
      FillScalarGhosts<Real>{grid, scalar.diffusing.ends, is_outflow_, scalar.reference,
                             scalar.stage.lift, scalar.sets[set], domain_.control, fraction});
}

template class Scalars<float>;
template class Scalars<double>;

}  // namespace squall

#include "solver/domain.hpp"

#include <algorithm>

#include "solver/halo.hpp"

namespace squall {

template <class Real>
Domain<Real>::Domain(const Case& flow, Device& place, Ranks& ranks)
    : device(place),
      storage(place),
      courier(ranks, place),
      axes(flow),
      grid(make_grid<Real>(flow, axes, Slab(axes, ranks.rank(), ranks.size()), storage)),
      plan(plan_diffusion(flow)),
      bodies(flow, axes, grid, storage, courier),
      drives(flow, axes, grid, plan, storage),
      bulk(make_bulk_flow(flow, axes, bodies.fluid_volume(), storage)),
      backend(make_backend<Real>(storage, grid.layout)),
      pressure(flow, axes, grid, *backend, storage, courier),
      implicit(plan, axes, grid, *backend, storage, courier),
      potential(new_field()),
      control(storage.allocate<Control>(1)) {
  for (int c = 0; c < 3; ++c) {
    if (!grid.spans(c)) continue;
    for (Components<Real>& set : velocity) set[c] = new_field();
    if (!implicit.is_on()) continue;
    Diffusing<Real>& field = diffusing_.field[diffusing_.count++];
    field.component = c;
    field.diffusivity = drives.viscosity;
    field.closeness = bodies.make_closeness(c, [](int /*body*/) { return true; });
    for (int face = 0; face < 6; ++face) {
      const Wall& wall = drives.walls[face / 2][face % 2];
      field.ends[face / 2][face % 2] = {wall.sticks, wall.velocity[c]};
    }
  }
  outlets = std::make_unique<Outlets<Real>>(flow, *this);
}

template <class Real>
Real* Domain<Real>::new_field() {
  return storage.allocate<Real>(grid.layout.size) + grid.layout.origin;
}

template <class Real>
Stage<Real> Domain<Real>::blank_stage() const {
  Stage<Real> stage;
  stage.grid = grid;
  stage.physics = drives.physics;
  stage.divergence = pressure.source();
  stage.divergence_order = pressure.source_order();
  stage.sums_momentum = bulk.any() && !bodies.any() && !implicit.is_on();
  return stage;
}

template <class Real>
void Domain<Real>::project_in_place(Stage<Real>& stage) {
  backend->for_each(
      grid.layout.with_halo(),
      Project<Real>{
          grid, {read_only(stage.current), stage.potential, stage.control}, stage.current});
  stage.potential = nullptr;
}

template <class Real>
void Domain<Real>::advance(Stage<Real>& stage, std::span<const ScalarStage<Real>> scalars,
                           const Span& span) {
  // Implicit diffusion needs the projected velocity in memory. Else one scalar goes with the flow,
  // and a buoyant one gains most by that.
  const auto rider = implicit.is_on()
                         ? scalars.end()
                         : std::ranges::max_element(scalars, {}, &ScalarStage<Real>::buoyancy);
  for (auto scalar = scalars.begin(); scalar != scalars.end(); ++scalar) {
    if (scalar != rider) backend->advance(*scalar);
  }
  if (implicit.is_on() && stage.potential != nullptr) project_in_place(stage);
  const auto advance_flow = [&] {
    rider == scalars.end() ? backend->advance(stage) : backend->advance(stage, *rider);
    if (backend->projects_in_place()) stage.potential = nullptr;
  };
  if (!drives.has_openings) return advance_flow();
  const ProposeThroughflow<Real> proposal{stage, drives.walls,     bodies.mask(),
                                          span,  drives.viscosity, drives.has_outflow};
  backend->survey_into(&stage.control->throughflow, proposal);
  courier.merge(&stage.control->throughflow);
  advance_flow();
  backend->for_each(proposal.region(), ImposeThroughflow<Real>{stage, drives.walls, bodies.mask()});
}

template <class Real>
void Domain<Real>::restrain(const Stage<Real>& stage, const Span& span) {
  DiffusingFields<Real> fields = diffusing_;
  fields.pressure = {potential, span};
  for (int n = 0; n < fields.count; ++n) {
    fields.field[n].current = stage.current[fields.field[n].component];
    fields.field[n].next = stage.next[fields.field[n].component];
  }
  implicit.advance(fields, [&](const Span& held) {
    backend->for_each(bodies.region(),
                      HoldFlowAtBodies<Real>{grid,
                                             bodies.cells(),
                                             drives.viscosity,
                                             {potential, held},
                                             {read_only(stage.current), stage.potential, control},
                                             stage.next});
  });
}

template <class Real>
Unfinished<Real> Domain<Real>::take_divergence(const Stage<Real>& stage) {
  const Components<Real>& next = stage.next;
  if (bulk.any()) sum_momentum(stage);
  post_halo<Real>(courier, grid, {{next[2], 0, 1}});
  courier.collect();
  const RetakeDivergence<Real> retake{stage};
  Unfinished<Real> rest;
  if (implicit.is_on()) {
    backend->for_each(grid.layout.interior(), retake);
  } else if (amends_nothing() && pressure.can_finish_divergence()) {
    rest = stage;
  } else {
    // Nothing may write to a plane in flight, and this writes the upper faces on the CPU.
    backend->finish_divergence(stage);
    backend->for_each(
        grid.beside_ends([&](int d, int side) { return side == 0 && grid.is_open(d, 0); }), retake);
    backend->for_each(bodies.region(), RetakeDivergenceAtBodies<Real>{retake, bodies.cells()});
  }
  post_velocity(next);
  return rest;
}

template <class Real>
void Domain<Real>::post_velocity(const Components<Real>& next) {
  post_halo<Real>(courier, grid, {{next[0], 1, 1}, {next[1], 1, 1}, {next[2], 1, 0}});
}

template <class Real>
void Domain<Real>::sum_momentum(const Stage<Real>& stage) {
  if (!stage.sums_momentum) {
    MomentumSurvey<Real> survey{grid, {}};
    for (int c = 0; c < 3; ++c) {
      if (bulk.held[c]) survey.velocity[c] = stage.next[c];
    }
    backend->survey_into(&stage.control->momentum, survey);
  }
  courier.merge(&stage.control->momentum);
}

template <class Real>
void Domain<Real>::solve_pressure(const Unfinished<Real>& divergence,
                                  const Components<Real>& unprojected, Real* idle, Real* result,
                                  const PotentialWeights& weights) {
  pressure.solve(idle - grid.layout.origin, result, divergence);
  outlets->level(unprojected, result, weights);
}

template <class Real>
void Domain<Real>::fill_ghosts(const Components<Real>& unprojected, Real* its_potential,
                               double fraction, bool beyond_rows) {
  post_halo<Real>(courier, grid, {{its_potential, 2, 1}});
  courier.collect();
  const auto fill = [&]<bool WallsVary>(std::bool_constant<WallsVary>) {
    backend->for_each(ghost_shell(grid, 1, beyond_rows),
                      FillGhosts<Real, WallsVary>{grid, drives.walls, unprojected, its_potential,
                                                  control, fraction});
  };
  drives.walls_vary ? fill(std::true_type{}) : fill(std::false_type{});
  if (!drives.has_outflow || unprojected[0] == nullptr) return;
  backend->for_each(
      beside_outflows(grid, drives.walls),
      ExtendOutflow<Real>{
          grid, unprojected, {read_only(unprojected), its_potential, control}, drives.viscosity});
}

template <class Real>
void Domain<Real>::fill_ghosts_of_state() {
  const Components<Real>& u = velocity[0];
  post_halo<Real>(courier, grid, {{u[0], 1, 1}, {u[1], 1, 1}, {u[2], 1, 1}});
  fill_ghosts(u, potential, 1);
}

template struct Domain<float>;
template struct Domain<double>;

}  // namespace squall

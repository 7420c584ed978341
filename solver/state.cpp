#include "solver/state.hpp"

#include <algorithm>

#include "solver/parallel/halo.hpp"

namespace squall {

template <class Real>
State<Real>::State(const Case& setup, Device& place, Ranks& ranks)
    : device(place),
      storage(place),
      communicator(ranks, place),
      axes(setup),
      grid(make_grid<Real>(setup, axes, Slab(axes, ranks.rank(), ranks.size()), storage)),
      plan(plan_diffusion(setup)),
      bodies(setup, axes, grid, storage, communicator),
      given(setup, axes, grid, plan, storage),
      bulk(make_bulk_flow(setup, axes, bodies.fluid_volume(), storage)),
      backend(make_backend<Real>(storage, grid.layout)),
      pressure(setup, axes, grid, *backend, storage, communicator),
      implicit(plan, axes, grid, *backend, storage, communicator),
      potential(new_field()),
      control(storage.allocate<Control>(1)) {
  for (int c = 0; c < 3; ++c) {
    if (!grid.spans(c)) continue;
    for (Components<Real>& set : velocity) set[c] = new_field();
    if (!implicit.is_on()) continue;
    Diffusing<Real>& field = diffusing_.field[diffusing_.count++];
    field.component = c;
    field.diffusivity = given.viscosity;
    field.wall_coefficient = bodies.make_wall_coefficients(c, [](int /*body*/) { return true; });
    for (int face = 0; face < 6; ++face) {
      const Wall& wall = given.walls[face / 2][face % 2];
      field.ends[face / 2][face % 2] = {wall.sticks, wall.velocity[c]};
    }
  }
  outlets = std::make_unique<Outlets<Real>>(setup, *this);
}

template <class Real>
Real* State<Real>::new_field() {
  return storage.allocate<Real>(grid.layout.size) + grid.layout.origin;
}

template <class Real>
Stage<Real> State<Real>::blank_stage() const {
  Stage<Real> stage;
  stage.grid = grid;
  stage.equation = given.equation;
  stage.divergence = pressure.source();
  stage.divergence_order = pressure.source_order();
  stage.sums_momentum = bulk.any() && !bodies.any() && !implicit.is_on();
  return stage;
}

template <class Real>
void State<Real>::project_in_place(Stage<Real>& stage) {
  backend->for_each(
      grid.layout.with_halo(),
      Project<Real>{
          grid, {read_only(stage.current), stage.potential, stage.control}, stage.current});
  stage.potential = nullptr;
}

template <class Real>
void State<Real>::advance(Stage<Real>& stage, std::span<const ScalarStage<Real>> scalars,
                          const StageInterval& interval) {
  // Implicit diffusion needs the projected velocity in memory. Else one scalar goes with the flow,
  // and a buoyant one gains most by that.
  const auto fused = implicit.is_on()
                         ? scalars.end()
                         : std::ranges::max_element(scalars, {}, &ScalarStage<Real>::buoyancy);
  for (auto scalar = scalars.begin(); scalar != scalars.end(); ++scalar) {
    if (scalar != fused) backend->advance(*scalar);
  }
  if (implicit.is_on() && stage.potential != nullptr) project_in_place(stage);
  const auto advance_flow = [&] {
    fused == scalars.end() ? backend->advance(stage) : backend->advance(stage, *fused);
    if (backend->projects_in_place()) stage.potential = nullptr;
  };
  if (!given.has_open_faces) return advance_flow();
  const PredictOpenFaces<Real> proposal{stage,    given.walls,     bodies.mask(),
                                        interval, given.viscosity, given.has_outflow};
  backend->reduce_into(&stage.control->boundary_flux, proposal);
  communicator.all_reduce(&stage.control->boundary_flux);
  advance_flow();
  backend->for_each(proposal.region(), ImposeOpenFaces<Real>{stage, given.walls, bodies.mask()});
}

template <class Real>
void State<Real>::constrain(const Stage<Real>& stage, const StageInterval& interval) {
  DiffusingFields<Real> fields = diffusing_;
  fields.pressure = {potential, interval};
  for (int n = 0; n < fields.count; ++n) {
    fields.field[n].current = stage.current[fields.field[n].component];
    fields.field[n].next = stage.next[fields.field[n].component];
  }
  implicit.advance(fields, [&](const StageInterval& held) {
    backend->for_each(bodies.region(),
                      ImposeBodyVelocity<Real>{grid,
                                               bodies.cells(),
                                               given.viscosity,
                                               {potential, held},
                                               {read_only(stage.current), stage.potential, control},
                                               stage.next});
  });
}

template <class Real>
Unfinished<Real> State<Real>::take_divergence(const Stage<Real>& stage) {
  const Components<Real>& next = stage.next;
  if (bulk.any()) sum_momentum(stage);
  start_halo_exchange<Real>(communicator, grid, {{next[2], 0, 1}});
  communicator.finish_exchange();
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
        grid.boundary_cells([&](int d, int side) { return side == 0 && grid.is_open(d, 0); }),
        retake);
    backend->for_each(bodies.region(), RetakeDivergenceAtBodies<Real>{retake, bodies.cells()});
  }
  start_velocity_exchange(next);
  return rest;
}

template <class Real>
void State<Real>::start_velocity_exchange(const Components<Real>& next) {
  start_halo_exchange<Real>(communicator, grid,
                            {{next[0], 1, 1}, {next[1], 1, 1}, {next[2], 1, 0}});
}

template <class Real>
void State<Real>::sum_momentum(const Stage<Real>& stage) {
  if (!stage.sums_momentum) {
    MomentumReduction<Real> reduction{grid, {}};
    for (int c = 0; c < 3; ++c) {
      if (bulk.held[c]) reduction.velocity[c] = stage.next[c];
    }
    backend->reduce_into(&stage.control->momentum, reduction);
  }
  communicator.all_reduce(&stage.control->momentum);
}

template <class Real>
void State<Real>::solve_pressure(const Unfinished<Real>& divergence,
                                 const Components<Real>& unprojected, Real* idle, Real* result,
                                 const PotentialWeights& weights) {
  pressure.solve(idle - grid.layout.origin, result, divergence);
  outlets->level(unprojected, result, weights);
}

template <class Real>
void State<Real>::fill_ghosts(const Components<Real>& unprojected, Real* its_potential,
                              double fraction, bool beyond_rows) {
  start_halo_exchange<Real>(communicator, grid, {{its_potential, 2, 1}});
  communicator.finish_exchange();
  const auto fill = [&]<bool WallsVary>(std::bool_constant<WallsVary>) {
    backend->for_each(ghost_shell(grid, 1, beyond_rows),
                      FillGhosts<Real, WallsVary>{grid, given.walls, unprojected, its_potential,
                                                  control, fraction});
  };
  given.walls_vary ? fill(std::true_type{}) : fill(std::false_type{});
  if (!given.has_outflow || unprojected[0] == nullptr) return;
  backend->for_each(
      beside_outflows(grid, given.walls),
      ExtendOutflow<Real>{
          grid, unprojected, {read_only(unprojected), its_potential, control}, given.viscosity});
}

template <class Real>
void State<Real>::fill_ghosts_of_state() {
  const Components<Real>& u = velocity[0];
  start_halo_exchange<Real>(communicator, grid, {{u[0], 1, 1}, {u[1], 1, 1}, {u[2], 1, 1}});
  fill_ghosts(u, potential, 1);
}

template struct State<float>;
template struct State<double>;

}  // namespace squall

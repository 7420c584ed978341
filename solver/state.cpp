#include "solver/state.hpp"

#include <algorithm>
#include <vector>

#include "kernels/boundary/ghosts.hpp"
#include "kernels/forcing/drag.hpp"
#include "solver/physics/flow.hpp"

namespace squall {
namespace {

template <class Real>
ScalarFields<Real> scalar_fields(const Case& setup, const Fields<Real>& fields, Storage& storage) {
  std::vector<typename ScalarFields<Real>::One> all;
  for (const Scalar& scalar : setup.scalars) {
    const DeclaredField<Real>& field = fields[scalar.name];
    all.push_back({{field.arrays[0], field.arrays[1], field.arrays[2]}, field.offset});
  }
  return {all.empty() ? nullptr : storage.upload(all)};
}

}  // namespace

template <class Real>
State<Real>::State(const Subdomain& local, Device& place, Ranks& ranks)
    : device(place),
      storage(place),
      axes(local.axes),
      needs(needs_of(local)),
      grid(make_grid<Real>(local.setup, axes, local.slab, storage)),
      plan(local.diffusion),
      scheme(local.scheme),
      backend(make_backend<Real>(storage, grid.layout)),
      communicator(ranks, place, *backend),
      fixed_bodies(local, storage),
      moving_walls(local.setup.has_moving_body()
                       ? std::make_unique<MovingWalls<Real>>(local, grid, fixed_bodies, *backend,
                                                             storage, ranks)
                       : nullptr),
      bodies(moving_walls ? moving_walls->bodies() : fixed_bodies),
      given(local.setup, axes, grid, plan, *scheme, storage),
      pressure_faces(make_pressure_faces(local, grid, bodies.band, storage)),
      bulk(make_bulk_flow(local.setup, axes, bodies.fluid_volume, storage)),
      inflows(local, grid, *backend, storage, given.boundary),
      pressure(local, grid, *backend, storage, communicator),
      implicit(local, grid, *backend, storage, communicator),
      fields(needs.fields, grid.layout, storage),
      scratch(fields[scratch_name], grid.layout),
      potential(fields[potential_name].arrays[0]),
      control(storage.allocate<Control>(1)),
      forcing(grid, *backend, storage, control, scalar_fields(local.setup, fields, storage)),
      has_thin_slabs_(axes.cells[slab_axis] / ranks.size() < most_ghosts),
      diffusing_(implicit.blank_fields()) {
  given.rule.max_dt = std::min(given.rule.max_dt, inflows.max_dt());
  for (int c = 0; c < 3; ++c) {
    if (!grid.spans(c)) continue;
    velocity[c] = fields[velocity_name(axes.user[c])].arrays[0];
    given.equation.forcing[c] = forcing.add(forcing_plan(local, c));
    given.equation.constant_acceleration[c] = static_cast<Real>(given.equation.forcing[c].constant);
    given.equation.has_whole_tables = forcing.has_whole_tables();
    diffusing_.field[diffusing_.count++] = {.component = c,
                                            .diffusivity = given.viscosity,
                                            .boundary = given.boundary[c],
                                            .cut = bodies.velocity[c].diffusion};
  }
  if (bodies.any()) {
    projection = std::make_unique<CutProjection<Real>>(*this);
    cut_faces = std::make_unique<CutFaces<Real>>(local.setup, *this);
  }
  if (moving_walls) motion = std::make_unique<BodyMotion<Real>>(local.setup, *this);
  outlets = std::make_unique<Outlets<Real>>(local.setup, *this);
}

template <class Real>
void State<Real>::use_schemes(const Case& in_force) {
  if (scheme != &wray) scheme = &soonest_explicit_scheme(in_force);
  if (in_force.advection == Advection::upwind) grid.layout.radius = 2;
  given.use_schemes(in_force, axes, plan, *scheme);
}

template <class Real>
Stage<Real> State<Real>::blank_stage() const {
  Stage<Real> stage;
  stage.grid = grid;
  stage.equation = given.equation;
  stage.divergence = pressure.source();
  stage.divergence_order = pressure.source_order();
  stage.sums_momentum = bulk.any() && needs.amends <= Amends::open_faces;
  return stage;
}

template <class Real>
void State<Real>::advance(Stage<Real>& stage, std::span<const ScalarStage<Real>> scalars,
                          const StageInterval& interval) {
  const Unprojected<Real> flow{read_only(stage.current), potential, stage.control};
  forcing.update({stage.control, stage.fraction}, interval.gives_rate() ? unprojected() : flow,
                 scalars.empty() ? 0 : scalars.front().current_register);
  // One scalar is fused with the flow's stage, and a buoyant one gains most by that.
  const auto fused = std::ranges::max_element(scalars, {}, &ScalarStage<Real>::buoyancy);
  for (auto scalar = scalars.begin(); scalar != scalars.end(); ++scalar) {
    if (scalar != fused) backend->advance(*scalar);
  }
  inflows.update(interval);
  const std::vector<FluidPart> parts =
      given.has_open_faces ? outlets->fluid_parts(stage.control) : std::vector<FluidPart>{};
  const Apertures& apertures = bodies.band.apertures;
  for (const FluidPart& part : parts) {
    backend->reduce_into(
        part.flux, PredictOpenFaces<Real>{stage, given.boundary, apertures, part, interval,
                                          given.viscosity, !given.has_outlet || parts.size() > 1});
    communicator.all_reduce(part.flux);
  }
  if (given.has_pressure_faces()) {
    for (int face = 0; face < 6; ++face) {
      const int count = pressure_faces.openings[face];
      for (int n = 0; n < count; ++n) {
        const FluidPart opening = count > 1 ? FluidPart{pressure_faces.numbers, n} : FluidPart{};
        backend->reduce_into(pressure_faces.flows[face] + n,
                             FaceFlowReduction<Real>{stage, apertures, face, opening});
        communicator.all_reduce(pressure_faces.flows[face] + n);
      }
    }
    backend->for_each(beside_pressure_faces(grid),
                      PredictPressureFaces<Real>{stage, pressure_faces, interval, given.viscosity,
                                                 scheme->keeps_increment});
  }
  if (cut_faces) cut_faces->advance(stage, impulse_of(stage, interval));
  SendEnds send_ends;
  if (needs.amends == Amends::nothing && !communicator.is_alone())
    send_ends = [&] { send_whole_halo(stage.next); };
  backend->advance(stage, fused == scalars.end() ? nullptr : &*fused, send_ends);
  if (backend->projects_in_place()) stage.potential = nullptr;
  if (cut_faces) cut_faces->place(stage, impulse_of(stage, interval));
  for (const FluidPart& part : parts) {
    backend->for_each(grid.boundary_cells([&](int d, int side) { return grid.axis[d].open[side]; }),
                      ImposeOpenFaces<Real>{stage, given.boundary, apertures, part});
  }
}

template <class Real>
PressureImpulse<Real> State<Real>::impulse_of(const Stage<Real>& stage,
                                              const StageInterval& interval) const {
  const bool goes_by_length = scheme->keeps_increment && !interval.gives_rate();
  const double weight = goes_by_length ? interval.to - interval.from : stage.weights.tendency;
  return projection ? projection->impulse(stage.control, weight)
                    : PressureImpulse<Real>{.step = stage.control, .weight = weight};
}

template <class Real>
void State<Real>::impose_pressure_faces(const Stage<Real>& stage, const StageInterval& interval) {
  if (!given.has_pressure_faces()) return;
  // A pressure that acts over the stage's whole length is taken in its middle.
  const bool goes_by_length = scheme->keeps_increment && !interval.gives_rate();
  backend->for_each(beside_pressure_faces(grid),
                    ImposePressureFaces<Real>{
                        stage, pressure_faces, impulse_of(stage, interval),
                        goes_by_length ? (interval.from + interval.to) / 2 : stage.fraction});
}

template <class Real>
void State<Real>::constrain(const Stage<Real>& stage, const StageInterval& interval) {
  if (!needs.carries_pressure || interval.from == interval.to) return;
  // With bodies the potential is zero, so the carried pressure's impulse is taken off meanwhile.
  const auto apply_impulse = [&](Real sign) {
    if (!projection) return;
    backend->for_each(grid.layout.interior(),
                      ApplyImpulse<Real>{grid, impulse_of(stage, interval), sign, stage.next});
  };
  apply_impulse(1);
  diffusing_.pressure = {potential, interval};
  diffusing_.is_projected = stage.potential == nullptr;
  diffusing_.explicit_weight = stage.weights.tendency;
  for (Diffusing<Real>& field : std::span(diffusing_.field).first(diffusing_.count)) {
    field.current = stage.current[field.component];
    field.next = stage.next[field.component];
    field.increment = stage.increment[field.component];
  }
  if (plan.drag_rate > 0) {
    backend->for_each(grid.layout.interior(),
                      ApplyDrag<Real>{grid, diffusing_, given.equation.forcing,
                                      given.equation.cfl_coefficients, stage.control});
  }
  implicit.advance(diffusing_);
  apply_impulse(-1);
}

template <class Real>
Unfinished<Real> State<Real>::take_divergence(const Stage<Real>& stage,
                                              const StageInterval& interval) {
  const Components<Real>& next = stage.next;
  if (motion) motion->find_sources(stage, interval.gives_rate());
  if (bulk.any()) sum_momentum(stage);
  const bool is_sent = needs.amends == Amends::nothing;
  if (!is_sent) start_halo_exchange<Real>(communicator, grid, {{next[2], {0, grid.layout.radius}}});
  communicator.finish_exchanges();
  const RetakeDivergence<Real> retake{stage};
  Unfinished<Real> rest;
  if (implicit.is_on() && needs.amends != Amends::anywhere) {
    backend->retake_divergence(stage, implicit.around_layers());
  }
  if (needs.amends == Amends::anywhere) {
    backend->for_each(grid.layout.interior(), retake);
  } else if (!given.has_open_faces && pressure.can_finish_divergence()) {
    rest = stage;
  } else {
    // Nothing may write to a plane in flight, and this writes the upper faces on the CPU.
    backend->finish_divergence(stage);
    backend->for_each(
        grid.boundary_cells([&](int d, int side) { return side == 0 && grid.is_open(d, 0); }),
        retake);
  }
  if (motion) motion->take_sources(interval.gives_rate());
  if (!projection && !is_sent) start_velocity_exchange(next);
  return rest;
}

template <class Real>
void State<Real>::start_velocity_exchange(const Components<Real>& next) {
  const Halo halo = velocity_halo(grid.layout);
  start_halo_exchange<Real>(communicator, grid,
                            {{next[0], halo}, {next[1], halo}, {next[2], {halo.below, 0}}});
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
                                 const Components<Real>& unprojected, Real* spare, Real* result,
                                 const PotentialWeights& weights) {
  if (!outlets->are_several())
    return pressure.solve_and_send(scratch.whole(spare), result, divergence,
                                   first_potential_halo());
  pressure.solve(scratch.whole(spare), result, divergence);
  outlets->level(unprojected, result, weights);
  start_halo_exchange<Real>(communicator, grid, {{result, first_potential_halo()}});
}

// The lowest plane may lie beyond the neighbour's own. It is passed on once that has its ghosts.
template <class Real>
Halo State<Real>::first_potential_halo() const {
  const Halo halo = potential_halo(grid.layout);
  return {has_thin_slabs_ ? ghost_width : halo.below, halo.above};
}

template <class Real>
void State<Real>::fill_ghosts(const Components<Real>& unprojected, Real* its_potential,
                              double fraction, bool beyond_rows) {
  start_halo_exchange<Real>(communicator, grid, {{its_potential, first_potential_halo()}});
  fill_sent_ghosts(unprojected, its_potential, fraction, beyond_rows);
}

template <class Real>
void State<Real>::fill_sent_ghosts(const Components<Real>& unprojected, Real* its_potential,
                                   double fraction, bool beyond_rows) {
  communicator.finish_exchanges();
  fill_own_ghosts(unprojected, its_potential, fraction, beyond_rows);
  if (const int passed_on = potential_halo(grid.layout).below - first_potential_halo().below;
      passed_on > 0) {
    exchange_halo(communicator, grid, its_potential - grid.layout.strides.of_plane(ghost_width),
                  {passed_on, 0});
  }
  if (!given.has_outlet || unprojected[0] == nullptr) return;
  backend->for_each(
      given.boundary.beside_outlets(grid),
      ExtendOutflow<Real>{
          grid, unprojected, {read_only(unprojected), its_potential, control}, given.viscosity});
}

template <class Real>
void State<Real>::fill_own_ghosts(const Components<Real>& unprojected, Real* its_potential,
                                  double fraction, bool beyond_rows) {
  const Halo halo = potential_halo(grid.layout);
  const auto fill = [&]<bool Varies>(std::bool_constant<Varies>) {
    backend->for_each(ghost_shell(grid, halo.below, halo.above, beyond_rows),
                      FillGhosts<Real, Varies>{grid, given.boundary, unprojected, its_potential,
                                               control, fraction});
  };
  given.boundary_varies ? fill(std::true_type{}) : fill(std::false_type{});
}

template <class Real>
void State<Real>::send_whole_halo(const Components<Real>& u) {
  const Halo halo = velocity_halo(grid.layout);
  start_halo_exchange<Real>(communicator, grid, {{u[0], halo}, {u[1], halo}, {u[2], halo}});
}

template <class Real>
void State<Real>::exchange_and_fill_ghosts(const Components<Real>& u, double fraction) {
  send_whole_halo(u);
  fill_ghosts(u, potential, fraction);
}

template <class Real>
void State<Real>::fill_ghosts_of_state() {
  inflows.update({control});
  exchange_and_fill_ghosts(velocity, 1);
  if (projection) fill_ghosts({}, projection->pressure(), 1);
}

template struct State<float>;
template struct State<double>;

}  // namespace squall

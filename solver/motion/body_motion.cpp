#include "solver/motion/body_motion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "solver/errors.hpp"
#include "solver/motion/body_frame.hpp"
#include "solver/motion/motion_law.hpp"
#include "solver/state.hpp"

namespace squall {
namespace {

// Calls visit(name, value) for each number of a state, as a checkpoint names it.
template <class Visit>
void for_each_number(const std::string& body, BodyState& state, const Visit& visit) {
  for (int n = 0; n < 6; ++n) {
    visit(fmt::format("motion.{}.shift.{}", body, freedom_names[n]), state.shift[n]);
    visit(fmt::format("motion.{}.velocity.{}", body, freedom_names[n]), state.velocity[n]);
    visit(fmt::format("motion.{}.acceleration.{}", body, freedom_names[n]), state.acceleration[n]);
    if (n < 4) visit(fmt::format("motion.{}.quaternion.{}", body, n), state.turn[n]);
  }
}

// A body that travels must keep clear of the open faces. A free one must keep clear of all else
// too, but for the faces along which it slides and for what it is hinged to.
unsigned feared_touches(const Case& setup, const Axes& axes, const Body& body, unsigned at_rest) {
  if (!frame_of(setup, body)->travels()) return 0;
  const Motion& motion = *body.motion;
  unsigned open = 0;
  unsigned others = Touches::fixed_body | Touches::moving_body;
  for (int face = 0; face < 6; ++face) {
    const int axis = axes.user[face / 2];
    if (is_open(setup.boundary[axis][face % 2].kind)) open |= 1U << face;
    if (!motion.keeps(axis)) others |= 1U << face;
  }
  return open | (motion.any_free() ? others & ~(motion.is_hinged() ? at_rest : 0) : 0);
}

template <class T>
std::vector<T> downloaded(Device& device, const T* values, std::size_t count) {
  std::vector<T> copy(count);
  device.copy(copy.data(), values, count * sizeof(T));
  device.wait();
  return copy;
}

}  // namespace

template <class Real>
BodyMotion<Real>::BodyMotion(const Case& setup, State<Real>& state)
    : setup_(setup),
      state_(state),
      walls_(*state.moving_walls),
      band_(state.bodies.band),
      bodies_(moving_bodies_of(setup)),
      frictions_(state.storage.template allocate<WallFriction<Real>>(3 * band_.count)),
      followed_(
          state.storage.template allocate<FollowedFace<Real>>(any_travels() ? 3 * band_.count : 0)),
      sources_(state.storage.template allocate<Real>(band_.count)),
      sums_(state.storage.template allocate<SourceSums>(2)),
      ledgers_(state.storage.template allocate<ScalarLedger>(setup.scalars.size())) {
  const Touches at_rest = touches();
  for (int n = 0; n < walls_.count(); ++n) {
    const Body& body = setup.bodies[bodies_[n]];
    if (body.motion->any_free()) free_.push_back(n);
    feared_.push_back(feared_touches(setup, state.axes, body, at_rest.of(n)));
  }
  if (std::ranges::max(feared_) == 0) feared_.clear();
}

template <class Real>
void BodyMotion<Real>::place(bool may_yield) {
  state_.backend->for_each(each_body(), PlaceBodies{walls_.movers(), state_.control, may_yield});
  if (any_travels()) walls_.update();
}

template <class Real>
std::vector<BodyState> BodyMotion<Real>::states() const {
  std::vector<BodyState> all = downloaded(state_.device, walls_.movers().states, bodies_.size());
  for (BodyState& one : all) one = to_user(state_.axes, one);
  return all;
}

template <class Real>
std::vector<Placement> BodyMotion<Real>::placements() const {
  return downloaded(state_.device, walls_.movers().placements, bodies_.size());
}

template <class Real>
std::map<std::string, Displacement> BodyMotion<Real>::displacements() const {
  std::map<std::string, Displacement> all;
  for (int n = 0; const BodyState& now : states()) {
    const Body& body = setup_.bodies[bodies_[n++]];
    const auto frame = frame_of(setup_, body);
    if (!frame->travels()) continue;
    Displacement& made = all[body.name] =
        displacement_of(*body.motion, now.turn, now.shift.along());
    const Point middle = made(frame->middle());
    add_to(made.shift, difference(within_periods(setup_, middle), middle));
  }
  return all;
}

template <class Real>
void BodyMotion<Real>::save(StateNumbers& numbers) const {
  for (int n = 0; BodyState& one : states()) {
    for_each_number(setup_.bodies[bodies_[n++]].name, one,
                    [&](const std::string& name, double value) { numbers[name] = value; });
  }
}

template <class Real>
void BodyMotion<Real>::load(const StateNumbers& numbers) {
  for (int n = 0; n < walls_.count(); ++n) {
    const std::string& body = setup_.bodies[bodies_[n]].name;
    if (!numbers.contains(fmt::format("motion.{}.shift.x", body))) continue;
    BodyState one;
    for_each_number(body, one,
                    [&](const std::string& name, double& value) { value = numbers.at(name); });
    state_.device.upload(walls_.movers().states + n, to_internal(state_.axes, one));
  }
  state_.backend->for_each(each_body(), PlaceBodies{walls_.movers(), nullptr, false});
  if (any_travels()) walls_.update();
}

template <class Real>
Touches BodyMotion<Real>::touches() const {
  return state_.communicator.ranks().merged(
      state_.backend->reduce(TouchReduction<Real>{state_.grid, band_, walls_.geometry().owners}));
}

// A free flap always touches the face that it stands on. It has met that face once its middle has
// lost four fifths of its height.
template <class Real>
unsigned BodyMotion<Real>::faces_fallen_onto(int n) const {
  const Body& body = setup_.bodies[bodies_[n]];
  if (!body.motion->any_free() || !body.motion->is_hinged()) return 0;
  const Point at_rest = frame_of(setup_, body)->middle();
  const Point now = placements()[n].middle;
  unsigned faces = 0;
  for (int face = 0; face < 6; ++face) {
    const int axis = state_.axes.user[face / 2];
    if (axis >= setup_.mesh.dimensions) continue;
    const std::vector<double>& ends = setup_.mesh.faces[axis];
    const double floor = face % 2 == 0 ? ends.front() : ends.back();
    if (5 * std::abs(now[face / 2] - floor) < std::abs(at_rest[axis] - floor)) faces |= 1U << face;
  }
  return faces;
}

template <class Real>
std::optional<std::string> BodyMotion<Real>::obstacle() const {
  if (!any_travels()) return std::nullopt;
  if (std::ranges::max(
          state_.communicator.ranks().gather(static_cast<int>(walls_.has_overflowed()))) != 0) {
    throw Diverged(
        "a moving body has come to cut far more cells than its size let one expect; make the mesh "
        "more even along its path");
  }
  if (const SourceSums sums = state_.device.download(sums_);
      !can_change_volume() && std::abs(sums.net) > 0.2 * sums.gross) {
    throw Diverged(
        "a moving body changes the volume of the fluid, which cannot be compressed; give the "
        "domain a pressure face");
  }
  const Touches found = is_watched() ? touches() : Touches{};
  for (int n = 0; n < std::ssize(feared_); ++n) {
    const unsigned met = found.of(n) & (feared_[n] | faces_fallen_onto(n));
    if (met == 0) continue;
    const int face = std::countr_zero(met);
    return fmt::format("body {} has reached {}", setup_.bodies[bodies_[n]].name,
                       face < 6 ? face_name(state_.axes.user[face / 2], face % 2) : "another body");
  }
  return std::nullopt;
}

template <class Real>
void BodyMotion<Real>::advance_faces(const AdvanceCutFaces<Real>& kernel) {
  double longest = 0;
  for (const RkStage& rk : state_.scheme->stages)
    longest = std::max(longest, std::abs(rk.length()));
  constexpr double most_advance = 0.5;  // of a wall, in cells a stage
  state_.backend->for_each(
      band_.by_face(),
      AdvanceMovingFaces<Real>{kernel, frictions_, static_cast<Real>(most_advance / longest)});
}

template <class Real>
void BodyMotion<Real>::advance(const Stage<Real>& stage, const StageInterval& interval) {
  const MovingBodies& movers = walls_.movers();
  const double fraction =
      state_.scheme->keeps_increment ? (interval.from + interval.to) / 2 : interval.from;
  for (const int n : free_) {
    state_.reduce_on_all_ranks(movers.frictions + n,
                               FrictionReduction<Real>{state_.grid, band_, frictions_, false, n});
    state_.reduce_on_all_ranks(
        &movers.responses[n].push,
        PushReduction<Real>{operator_of({.step = interval.control}), state_.projection->pressure(),
                            Pushing::pressure, 0, frictions_, n, state_.pressure_faces.level,
                            fraction});
  }
  state_.backend->for_each(
      each_body(), AdvanceBodies{movers, stage.weights.template rounded<double>(), interval,
                                 stage.control, stage.number, state_.scheme->keeps_increment});
  if (any_travels() && !interval.gives_rate()) walls_.update();
}

template <class Real>
void BodyMotion<Real>::follow(const Stage<Real>& stage, const StageInterval& interval,
                              const Components<Real>& kept) {
  if (!any_travels()) return;
  Real* pressure = state_.projection->pressure();
  fill_fresh_cells({pressure, pressure, nullptr});
  state_.fill_ghosts({}, pressure, 1);
  BandFlow<Real> flow = state_.cut_faces->flow();
  flow.state.velocity = read_only(stage.current);
  FollowWalls<Real> kernel{flow,
                           walls_.before(),
                           walls_.movers().before,
                           state_.impulse_of(stage, interval),
                           interval,
                           stage.next,
                           kept,
                           state_.scheme->keeps_increment,
                           followed_,
                           false};
  state_.backend->for_each(band_.region(), kernel);
  kernel.places = true;
  state_.backend->for_each(band_.with_dry_cells(), kernel);
}

template <class Real>
void BodyMotion<Real>::fill_fresh_cells(const FollowedScalar<Real>& field) const {
  state_.backend->for_each(
      band_.region(),
      FillFromNeighbours<Real>{state_.grid, band_, state_.bodies.mask, field.current, field.next,
                               field.kept, state_.scheme->keeps_increment});
}

template <class Real>
void BodyMotion<Real>::measure_into(AmountSums* sums, const FollowedScalar<Real>& scalar) {
  state_.reduce_on_all_ranks(
      sums, AmountReduction<Real>{walls_.geometry(), state_.bodies.capacities, scalar.current,
                                  scalar.next, scalar.kept});
}

template <class Real>
void BodyMotion<Real>::measure(std::span<const FollowedScalar<Real>> scalars) {
  for (std::size_t n = 0; n < scalars.size() && any_travels(); ++n)
    measure_into(&ledgers_[n].before, scalars[n]);
}

template <class Real>
void BodyMotion<Real>::follow(std::span<const FollowedScalar<Real>> scalars,
                              const Stage<Real>& stage) {
  const TimeScheme& scheme = *state_.scheme;
  for (std::size_t n = 0; n < scalars.size() && any_travels(); ++n) {
    fill_fresh_cells(scalars[n]);
    measure_into(&ledgers_[n].after, scalars[n]);
    state_.backend->for_each(
        single_cell, EnterStage{ledgers_ + n, scheme.stages[stage.number].weights, stage.control,
                                stage.number == 0, scheme.keeps_increment});
    if (stage.number + 1 < scheme.stage_count()) continue;
    state_.backend->for_each(
        band_.region(), SettleLedger<Real>{state_.grid.layout.strides, band_, state_.bodies.mask,
                                           ledgers_ + n, scalars[n].next});
  }
}

template <class Real>
void BodyMotion<Real>::smooth_pressure() {
  constexpr float sliver = 0.1F;
  if (!any_travels()) return;
  Real* pressure = state_.projection->pressure();
  state_.backend->for_each(
      band_.region(),
      FillFromNeighbours<Real>{state_.grid, band_, state_.bodies.mask, pressure, pressure, nullptr,
                               false, state_.bodies.volumes, sliver});
  state_.fill_ghosts({}, pressure, 1);
}

// An outflow is set before the projection in which a free body yields, and does not know which part
// of the fluid a body is in.
template <class Real>
bool BodyMotion<Real>::can_change_volume() const {
  return state_.given.has_pressure_faces() ||
         (state_.given.has_outflow && !any_free() &&
          state_.outlets->fluid_parts(state_.control).size() == 1);
}

template <class Real>
void BodyMotion<Real>::find_sources(const Stage<Real>& stage, bool of_rates) {
  const auto find = [&](const Components<const Real>& rates) {
    state_.reduce_on_all_ranks(
        sums_of(of_rates),
        FindWallSources<Real>{operator_of(state_.projection->impulse(stage.control, 0)),
                              state_.bodies.mask, rates, sources_});
  };
  if (of_rates) {
    const auto rates = state_.scratch.borrow_vector();
    state_.backend->for_each(
        band_.by_face(),
        FindCarriedRates<Real>{state_.cut_faces->flow(), state_.given.viscosity, rates.get()});
    exchange_halo(state_.communicator, state_.grid, rates[slab_axis].get(), {0, 1});
    find(read_only(rates.get()));
  } else {
    find({});
  }
  if (!state_.given.has_outflow || !can_change_volume()) return;
  state_.backend->for_each(state_.given.boundary.beside_outlets(state_.grid),
                           PassWallSources<Real>{state_.grid, band_.apertures, sums_of(of_rates),
                                                 &stage.control->boundary_flux, stage.next});
}

template <class Real>
void BodyMotion<Real>::take_sources(bool of_rates) {
  if (!of_rates && state_.bulk.any())
    state_.backend->for_each(single_cell, AddWallMomentum{sums_, state_.control});
  state_.backend->for_each(
      band_.region(),
      TakeWallSources<Real>{band_, sources_, sums_of(of_rates), can_change_volume(),
                            state_.pressure.source(), state_.pressure.source_order()});
}

template <class Real>
void BodyMotion<Real>::push(const Real* field, Pushing kind, const PressureImpulse<Real>& guess) {
  for (const int n : free_)
    state_.reduce_on_all_ranks(&walls_.movers().responses[n].push,
                               PushReduction<Real>{operator_of(guess), field, kind, 0, nullptr, n});
}

template <class Real>
void BodyMotion<Real>::yield(const Real* potential, const PressureImpulse<Real>& guess,
                             double share, const Components<Real>& velocity) {
  if (!any_free()) return;
  const bool is_rate = velocity[0] == nullptr;
  push(potential, Pushing::change_over_guess, guess);
  if (!is_rate)
    state_.backend->for_each(band_.region(),
                             FollowYieldingWalls<Real>{operator_of(guess), velocity});
  state_.backend->for_each(each_body(),
                           YieldBodies{walls_.movers(), state_.control, share, is_rate});
}

template <class Real>
std::vector<Screw> BodyMotion<Real>::friction_loads() const {
  std::vector<Screw> loads(walls_.count());
  for (int n = 0; n < walls_.count(); ++n)
    loads[n] = state_.communicator.ranks()
                   .merged(state_.backend->reduce(
                       FrictionReduction<Real>{state_.grid, band_, frictions_, true, n}))
                   .load;
  return loads;
}

template <class Real>
std::vector<Screw> BodyMotion<Real>::pressure_loads(const Real* field, double level) const {
  std::vector<Screw> loads(walls_.count());
  for (int n = 0; n < walls_.count(); ++n)
    loads[n] = state_.communicator.ranks().merged(state_.backend->reduce(
        PushReduction<Real>{operator_of({}), field, Pushing::pressure, level, nullptr, n}));
  return loads;
}

template class BodyMotion<float>;
template class BodyMotion<double>;

}  // namespace squall

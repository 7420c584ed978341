// What moving bodies add to a stage and to a projection.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/motion/dynamics.hpp"
#include "kernels/motion/follow.hpp"
#include "kernels/motion/ledger.hpp"
#include "kernels/motion/sources.hpp"
#include "solver/motion/moving_walls.hpp"
#include "solver/simulation.hpp"

namespace squall {

template <class Real>
struct State;

// The registers of one scalar in a stage.
template <class Real>
struct FollowedScalar {
  const Real* current;
  Real* next;
  Real* kept;  // what later stages read of this one, if anything
};

template <class Real>
class BodyMotion {
 public:
  BodyMotion(const Case& setup, State<Real>& state);

  [[nodiscard]] bool any_travels() const { return walls_.any_travels(); }
  [[nodiscard]] bool any_free() const { return !free_.empty(); }

  // Between steps:

  // Puts the bodies where they are at the clock's time. In a projection that follows, the free ones
  // are held unless they may yield.
  void place(bool may_yield);
  void save(StateNumbers& numbers) const;
  // Those that the numbers hold. Also places them.
  void load(const StateNumbers& numbers);
  // By moving body, in the user's axes. It waits for the device.
  [[nodiscard]] std::vector<BodyState> states() const;
  [[nodiscard]] std::vector<Placement> placements() const;  // by internal axis
  // Of those that travel, by name, to the periodic image whose middle is in the domain.
  [[nodiscard]] std::map<std::string, Displacement> displacements() const;
  // Whether a body may come to end the run, which must then be looked for after each step.
  [[nodiscard]] bool is_watched() const { return !feared_.empty(); }
  // What ends the run, if anything does. Throws Diverged if the last steps were not sound.
  [[nodiscard]] std::optional<std::string> obstacle() const;

  // The parts of a stage, in their order:

  // The faces that this kernel leaves out.
  void advance_faces(const AdvanceCutFaces<Real>& kernel);
  // The scalars' amounts, before the walls move.
  void measure(std::span<const FollowedScalar<Real>> scalars);
  // Takes the bodies and the geometry to the stage's end; a stage that finds rates moves nothing.
  void advance(const Stage<Real>& stage, const StageInterval& interval);
  // After that: the velocity and the carried pressure follow. `kept` is what later stages read of
  // this one, if anything.
  void follow(const Stage<Real>& stage, const StageInterval& interval,
              const Components<Real>& kept);
  // The same for the scalars, whose amounts must have been measured before advance().
  void follow(std::span<const FollowedScalar<Real>> scalars, const Stage<Real>& stage);
  // Finds what the walls push out of their cells, or the rate of that, and lets it leave by the
  // outflows of the stage's result.
  void find_sources(const Stage<Real>& stage, bool of_rates);
  // Takes that from the divergence in the pressure solver's source.
  void take_sources(bool of_rates);
  // Finds the load of a change of the potential on each free body.
  void push(const Real* field, Pushing kind, const PressureImpulse<Real>& guess);
  // After a solve, as in YieldBodies. Without a velocity it is of the accelerations.
  void yield(const Real* potential, const PressureImpulse<Real>& guess, double share,
             const Components<Real>& velocity);
  // After a projection: the pressure that empties a sliver would be far too strong in the stages in
  // which that opens, so it takes that of its neighbours.
  void smooth_pressure();

  // By moving body, about the pivot. The frictions are those of the last stage, over the density.
  [[nodiscard]] std::vector<Screw> friction_loads() const;
  [[nodiscard]] std::vector<Screw> pressure_loads(const Real* field, double level) const;
  [[nodiscard]] const WallFriction<Real>* frictions() const { return frictions_; }

 private:
  [[nodiscard]] Region each_body() const { return List{walls_.count()}.region(); }
  [[nodiscard]] CutOperator<Real> operator_of(const PressureImpulse<Real>& guess) const {
    return {state_.grid, band_, guess, nullptr, nullptr};
  }
  void fill_fresh_cells(const FollowedScalar<Real>& field) const;
  void measure_into(AmountSums* sums, const FollowedScalar<Real>& scalar);
  [[nodiscard]] Touches touches() const;
  [[nodiscard]] unsigned faces_fallen_onto(int n) const;
  [[nodiscard]] SourceSums* sums_of(bool rates) const { return sums_ + (rates ? 1 : 0); }
  [[nodiscard]] bool can_change_volume() const;

  const Case& setup_;
  State<Real>& state_;
  const MovingWalls<Real>& walls_;
  const Band& band_;
  std::vector<int> bodies_;       // their places among the case's
  std::vector<int> free_;         // by their own numbers
  std::vector<unsigned> feared_;  // by body, the Touches that end the run; empty if there are none
  WallFriction<Real>* frictions_;
  FollowedFace<Real>* followed_;
  Real* sources_;
  SourceSums* sums_;  // of a stage, and of the rates
  ScalarLedger* ledgers_;
};

}  // namespace squall

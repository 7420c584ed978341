// Moves a State through time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "solver/physics/eddy_viscosity.hpp"
#include "solver/physics/scalars.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {

template <class Real>
class Stepper {
 public:
  Stepper(const Case& setup, State<Real>& state, EddyViscosity<Real>& eddy_viscosity,
          Scalars<Real>& scalars);

  // The host's copy of the control, as of the last of the calls below. Each of those stops at the
  // first failure, and leaves it here.
  [[nodiscard]] const Control& control() const { return control_; }

  // These two start from any velocity and scalars in the interior of the state, with a potential of
  // zero. The first also fills the ghosts.
  void set_clock(double time);
  void start();
  // Gives the first stage a pressure, where each needs that of the one before.
  void carry(const Real* pressure, std::array<double, 3> bulk_acceleration);
  // Goes on from a state whose interior is in place, and the window_from() of that moment.
  void resume(const Control& control, double window_from);
  // After resume(): fits a state whose bodies were no cut cells to these. It has no pressure yet.
  void adopt_uncut_state();
  [[nodiscard]] double window_from() const { return window_.from; }
  [[nodiscard]] bool is_at_switch() const {
    return control_.clock.time >= window_.next_switch.before;
  }
  // Takes the state to the far side of that switch, with no step. advance() does so unasked.
  void pass_switch();
  // Takes the advection schemes of this variant of the case, and the time scheme that suits them.
  // The first comes before start() or resume(), and the second between steps.
  void use_schemes(const Case& in_force);
  void change_schemes(const Case& in_force);
  // As Simulation::advance().
  bool advance(std::int64_t last_step, double until, double last_sample);
  // What a moving body has run into, after which no step is taken. Each step looks for it.
  [[nodiscard]] const std::optional<std::string>& obstacle() const { return obstacle_; }
  void look_for_obstacle();

 private:
  using Registers = std::array<Components<Real>, registers>;

  void step(const Registers& velocity);
  void take_stage(const RkStage& rk, int number, const Registers& velocity);
  void move_bodies(const RkStage& rk, const Stage<Real>& stage, const StageInterval& interval,
                   const Registers& velocity);
  void end_stage_at_bodies(const Stage<Real>& stage, const StageInterval& interval,
                           const Components<Real>& idle);
  // Whether the stages keep the step's first velocity unprojected, so that each solve absorbs the
  // gradient of its potential.
  [[nodiscard]] bool keeps_potential() const {
    return !state_.scheme->keeps_increment && !state_.backend->projects_in_place() &&
           !state_.projection;
  }
  [[nodiscard]] PotentialWeights potential_weights(const RkStage& rk) const;

  void project();
  void take_projection(int number);
  // Makes the potential `factor` times the field, and leaves the projected velocity as it is.
  void set_potential(const Real* field, double factor,
                     const std::array<double, 3>& bulk_correction);

  void open_window(double from);
  void follow_jump();

  void take_steps(std::int64_t last_step, double until, double pause);
  [[nodiscard]] std::int64_t steps_that_fit(double time) const;
  [[nodiscard]] bool has_failed() const { return control_.failure.cause != Failure::Cause::none; }
  void read_control();
  void write_control();

  const Case& setup_;
  State<Real>& state_;
  EddyViscosity<Real>& eddy_viscosity_;
  Scalars<Real>& scalars_;
  StepRule rule_;  // for the device: with the bulk flow, whose formulas only that can evaluate
  PrescribedValues prescribed_;
  TimeWindow window_;
  bool projects_once_;  // in a step, and not in each stage
  // Where no part of a step reads the ghosts along axis 0, they are filled once the steps are over.
  bool skips_row_ghosts_;
  Control control_;
  std::optional<std::string> obstacle_;
  std::function<void()> recorded_step_;
};

}  // namespace squall

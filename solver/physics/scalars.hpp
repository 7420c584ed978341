// The scalars of one slab. Each has three fields, which follow the velocities through a step.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "solver/state.hpp"
#include "solver/time/runge_kutta.hpp"

namespace squall {

template <class Real>
class Scalars {
 public:
  // The eddy viscosity is optional.
  Scalars(const Case& setup, State<Real>& state, const Real* eddy_viscosity);

  [[nodiscard]] int count() const { return static_cast<int>(scalars_.size()); }
  // The state, with ghosts, is the scalar less its offset.
  [[nodiscard]] Real* field(int n) const { return scalars_[n].sets[0]; }
  [[nodiscard]] double offset(int n) const { return scalars_[n].offset; }
  [[nodiscard]] Mask mask(int n) const { return scalars_[n].diffusing.mask; }

  // From its expression and noise.
  void set_initial(int n);
  void fill_ghosts_of_state();

  // A stage of each, in the velocity that the recipe starts from. Once they have been advanced,
  // finish() adds bodies and implicit diffusion, and fills the ghosts.
  [[nodiscard]] std::span<const ScalarStage<Real>> begin(const RkStage& rk, int number);
  void finish(const RkStage& rk, const StageInterval& interval);
  // Lets those in the given set of fields act on the fluid.
  void add_buoyancy(MomentumEquation<Real>& equation, int set) const;
  // Raises Rates::linear_sources, or else Rates::other_sources.
  void predict_source_rates(bool linear_ones) const;

  // A stage of scalar n from the state, with all diffusion explicit. With a control of unit step it
  // gives the tendency, in an idle field.
  [[nodiscard]] ScalarStage<Real> rate_stage(int n, Control* control) const;
  [[nodiscard]] ImposeBodyScalar<Real> at_bodies(int n, const ScalarStage<Real>& stage,
                                                 const StageInterval& interval) const;

 private:
  struct One {
    std::array<Real*, 3> sets;
    double offset;
    Formula initial;
    Formula reference;
    ScalarStage<Real> stage;    // but for what changes from stage to stage
    Diffusing<Real> diffusing;  // likewise
    const Condition* on_bodies;
  };

  One make(int n);
  void fill_ghosts(const One& scalar, int set, double fraction);

  const Case& setup_;
  State<Real>& state_;
  std::array<std::array<bool, 2>, 3> is_outflow_{};
  std::vector<One> scalars_;
  std::vector<ScalarStage<Real>> begun_;
  std::array<std::vector<Buoyant<Real>>, 3> buoyant_;  // by set
  std::array<const Buoyant<Real>*, 3> buoyant_on_device_{};
};

}  // namespace squall

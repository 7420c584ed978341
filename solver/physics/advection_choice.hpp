// Chooses the advection schemes that the case leaves automatic. Central advection dissipates
// nothing, which is right while the mesh holds the field; otherwise what reaches the grid scale
// stays there as noise. The choice is reviewed at fixed step numbers, so a run repeats bit for bit.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/diagnostics/diagnostics.hpp"
#include "solver/physics/scalar_fronts.hpp"
#include "solver/simulation.hpp"

namespace squall {

template <class Real>
class AdvectionChoice {
 public:
  AdvectionChoice(const Case& setup, const Scalars<Real>& scalars, Diagnostics<Real>& diagnostics);

  // The case with the present choices written in. What is still automatic there is central.
  [[nodiscard]] Case in_force() const;
  [[nodiscard]] const AdvectionSwitches& switches() const { return switches_; }

  // The first step after this one at which review() is due. It is also due at step 0.
  [[nodiscard]] std::int64_t next_review(std::int64_t step) const;
  // Returns whether a choice has changed.
  bool review(std::int64_t step);

  void save(StateNumbers& numbers) const;
  void load(const StateNumbers& numbers);

 private:
  struct Reviewed {
    int scalar;
    FrontDetector detector;
    // The least number of steps for which the scalar stays bounded. It doubles with each return to
    // that scheme, so that the scalar seldom goes to and fro, and halves now and then while it is
    // central.
    std::int64_t hold = 0;
  };

  [[nodiscard]] bool may_turn_upwind() const;
  bool flow_is_under_resolved(std::int64_t step);
  bool needs_bounds(Reviewed& one, std::int64_t step);

  const Case& setup_;
  Diagnostics<Real>& diagnostics_;
  std::vector<Reviewed> reviewed_;
  AdvectionSwitches switches_;
};

}  // namespace squall

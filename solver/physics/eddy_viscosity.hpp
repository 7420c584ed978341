// The eddy viscosity of one slab. It is found once a step, from the step's first state.
#pragma once

#include "solver/state.hpp"

namespace squall {

template <class Real>
class EddyViscosity {
 public:
  EddyViscosity(const Case& setup, State<Real>& state);

  // With ghosts; null if the case has none.
  [[nodiscard]] const Real* viscosity() const { return model_.eddy; }
  // From the state, which holds at this fraction of the step.
  void update(double fraction);

 private:
  void find_interior();

  State<Real>& state_;
  SubgridModel kind_;
  EddyModel<Real> model_{};
  WallFlags is_wall_{};  // on this slab
  WallDrag* drag_ = nullptr;
};

}  // namespace squall

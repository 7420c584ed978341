// What can be derived from the state between steps. It works in the idle fields, and leaves the
// state as it is. All that it returns, but fields, is over all ranks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "solver/physics/eddy_viscosity.hpp"
#include "solver/physics/scalars.hpp"

namespace squall {

template <class Real>
class Diagnostics {
 public:
  Diagnostics(const Case& setup, State<Real>& state, EddyViscosity<Real>& eddy_viscosity,
              const Scalars<Real>& scalars);

  // To be called whenever the state has changed.
  void forget(const Clock& clock);

  template <class Chosen>
  [[nodiscard]] Chosen::Accumulator reduce(const Chosen& chosen) const {
    return state_.communicator.ranks().merged(state_.backend->reduce(chosen));
  }

  // It finds the velocity on the way, which is then had for nothing.
  const FlowSums& flow();
  // Projected, with ghosts. Like the pressure, it lasts until acceleration() or the next step.
  Components<const Real> velocity();
  // With ghosts; null if the case has none.
  const Real* eddy_viscosity();
  // What holds each mean velocity on its target, by internal axis.
  std::array<double, 3> bulk_acceleration();

  // The potential of a stage is not the pressure. That is found by a solve of its own, as what
  // makes du/dt divergence-free.
  struct Pressure {
    const Real* field = nullptr;
    double level = 0;  // to be taken from the field
  };
  const Pressure& pressure();
  // The same at any level, with the bulk acceleration; it may ignore the bodies.
  std::pair<const Real*, std::array<double, 3>> pressure_to_carry(bool with_bodies);
  // The largest du/dt, with the pressure and without.
  PressureSums acceleration();
  // By body, in internal axes.
  const std::vector<Load>& loads();

  struct ScalarRates {
    double max_change = 0;            // per unit time
    std::vector<double> body_fluxes;  // into the fluid
  };
  ScalarRates scalar_rates(int n);

 private:
  // Each with all that comes before it.
  enum class Held : std::uint8_t { nothing, velocity, pressure };

  void start_unit_step();
  Unfinished<Real> find_tendency(bool with_bodies = true);
  const Real* solve_pressure_in(int set, bool with_bodies = true);
  void add_loads(LoadReduction<Real> loads);
  [[nodiscard]] LoadReduction<Real> load_reduction() const;
  [[nodiscard]] MomentumEquation<Real> whole_equation() const;

  const Case& setup_;
  State<Real>& state_;
  EddyViscosity<Real>& eddy_viscosity_;
  const Scalars<Real>& scalars_;
  Control* unit_step_;      // on the device; stands in for the state's control in an imagined stage
  StageInterval imagined_;  // as long as the last stage was
  Clock clock_;
  Held held_ = Held::nothing;
  bool eddy_viscosity_is_fresh_ = false;
  std::optional<FlowSums> sums_;
  std::array<double, 3> bulk_acceleration_{};
  Pressure pressure_;
  std::vector<Load> loads_;
};

}  // namespace squall

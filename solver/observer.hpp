// What can be derived from the state between steps. It works in the idle fields, and leaves the
// state as it is. All that it returns, but fields, is over all ranks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "solver/eddies.hpp"
#include "solver/scalars.hpp"

namespace squall {

template <class Real>
class Observer {
 public:
  Observer(const Case& flow, Domain<Real>& domain, Eddies<Real>& eddies,
           const Scalars<Real>& scalars);

  // To be called whenever the state has changed.
  void forget(const Clock& clock);

  template <class Chosen>
  [[nodiscard]] Chosen::Tally survey(const Chosen& chosen) const {
    return domain_.courier.ranks().merged(domain_.backend->survey(chosen));
  }

  // It finds the velocity on the way, which is then had for nothing.
  const FlowTally& flow();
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
  PressureTally acceleration();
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
  void add_loads(LoadSurvey<Real> loads);
  [[nodiscard]] LoadSurvey<Real> load_survey() const;
  [[nodiscard]] Physics<Real> whole_physics() const;

  const Case& flow_;
  Domain<Real>& domain_;
  Eddies<Real>& eddies_;
  const Scalars<Real>& scalars_;
  Control* unit_step_;  // on the device; stands in for the state's control in an imagined stage
  Span imagined_;       // as long as the last stage was
  Clock clock_;
  Held held_ = Held::nothing;
  bool eddies_are_fresh_ = false;
  std::optional<FlowTally> tally_;
  std::array<double, 3> bulk_acceleration_{};
  Pressure pressure_;
  std::vector<Load> loads_;
};

}  // namespace squall

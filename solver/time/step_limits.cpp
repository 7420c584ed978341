#include "solver/time/step_limits.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/time/prediction.hpp"
#include "solver/boundary/hydrostatics.hpp"

namespace squall {

template <class Real>
void predict_rates(const Case& setup, State<Real>& state, Scalars<Real>& scalars,
                   bool over_next_step) {
  const DeviceCase<Real>& given = state.given;
  const MomentumEquation<Real>& equation = given.equation;
  for (const StepTime& time :
       prediction_times(state.control, over_next_step && given.boundary_unsteady)) {
    state.backend->for_each(given.boundary.beside_no_slip(state.grid),
                            PredictWallRate<Real>{state.grid, given.boundary,
                                                  equation.cfl_coefficients, state.control, time});
  }
  scalars.predict_source_rates(false);
  if (!over_next_step) scalars.predict_source_rates(true);
  scalars.reactions().predict_rates(over_next_step);
  const auto is_zero = [](const Expression& part) { return part == Expression{}; };
  if (std::ranges::all_of(setup.forcing.acceleration, is_zero)) return;
  const bool is_nonlinear =
      std::ranges::any_of(equation.forcing, &Formula::varies, &SumOfProducts::nonlinear);
  for (const StepTime& time :
       prediction_times(state.control, over_next_step && given.forcing_unsteady)) {
    state.forcing.update(time, state.unprojected());
    scalars.predict_forced_waves(time);
    const auto predict = [&]<bool Nonlinear>(std::bool_constant<Nonlinear>) {
      const PredictForcingRates<Real, Nonlinear> kernel{state.grid,
                                                        equation.forcing,
                                                        equation.cfl_coefficients,
                                                        given.forcing_reads_velocity,
                                                        state.unprojected(),
                                                        state.control,
                                                        time,
                                                        state.forcing.scalars()};
      state.backend->for_each(kernel.region(), kernel);
    };
    is_nonlinear ? predict(std::true_type{}) : predict(std::false_type{});
  }
}

// Nothing tells yet how fast an unsteady value or a source will act,
// so the step starts small and grows. It does so too while drag damps the initial flow, however
// faint. Implicit diffusion starts with the explicit step, which smooths what is rough.
template <class Real>
double first_limit(const Case& setup, const State<Real>& state, const PrescribedValues& prescribed,
                   const Control& control) {
  constexpr double caution = 0.01;
  const auto is_set = [](const Expression& amount) { return amount != Expression{}; };
  bool has_source = std::ranges::any_of(setup.scalars, is_set, &Scalar::source);
  double falling = never;  // through a cell
  for (const Body& body : setup.bodies) {
    has_source = has_source || std::ranges::any_of(body.scalars, is_set, &ScalarCondition::amount);
    if (!body.motion || !body.motion->any_free()) continue;
    has_source = true;
    falling =
        std::min(falling, std::sqrt(setup.mesh.narrowest_cell() / norm(body.motion->gravity)));
  }
  const StepRule& rule = state.given.rule;
  Clock clock = control.clock;
  clock.prescribed_dt = never;  // which is accurate from the first step on
  const double next = rule.next_limit(clock, rule.natural_dt(clock, control.rates));
  double limit = state.plan.any() ? state.plan.first_dt : never;
  if (state.given.has_outlet) {
    limit = std::min({limit, first_step_of_draught(setup),
                      step_after_pressure_jump(setup, pressure_spread(setup, clock.at(1)))});
  }
  limit = std::min(limit, rule.cfl / (8 * control.rates.forcing.stiffness.value()));
  if (rule.predicts_each_step) limit = std::min(limit, next);  // over which to look ahead
  if (!has_source && !setup.is_unsteady()) return limit;
  return prescribed.first_step(
      clock.at(1), std::min(limit, caution * std::min({next, rule.idle_dt, 10 * falling})));
}

template void predict_rates(const Case&, State<float>&, Scalars<float>&, bool);
template double first_limit(const Case&, const State<float>&, const PrescribedValues&,
                            const Control&);
template void predict_rates(const Case&, State<double>&, Scalars<double>&, bool);
template double first_limit(const Case&, const State<double>&, const PrescribedValues&,
                            const Control&);

}  // namespace squall

#include "solver/physics/advection_choice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <string>

#include "solver/case/sampling.hpp"

namespace squall {
namespace {

constexpr std::int64_t steps_between_scalar_reviews = 10;

constexpr std::int64_t next_flow_review(std::int64_t step) {
  return step < 50 ? 50 : (step / 100 + 1) * 100;
}

std::string bounded_since_name(const Scalar& scalar) { return "bounded_since." + scalar.name; }
std::string central_name(const Scalar& scalar) { return "is_central." + scalar.name; }

std::vector<ScalarCondition> conditions_of(const Case& setup, int n) {
  const auto on_faces = setup.scalars[n].boundary | std::views::join;
  std::vector<ScalarCondition> all(on_faces.begin(), on_faces.end());
  for (const Body& body : setup.bodies) all.push_back(body.scalars[n]);
  return all;
}

// Whether the value may jump or bend at some time, which makes a front between two reviews.
bool may_switch(const Expression& value) {
  const auto is_abrupt = [](const Instruction& next) {
    using enum Op;
    constexpr std::array abrupt{logical_not, abs, sign, floor,     ceil, round,
                                trunc,       min, max,  remainder, fmod, atan2};
    return next.op >= copysign || std::ranges::count(abrupt, next.op) > 0;
  };
  return value.uses(time_variable) && std::ranges::any_of(value.code(), is_abrupt);
}

}  // namespace

template <class Real>
AdvectionChoice<Real>::AdvectionChoice(const Case& setup, const Scalars<Real>& scalars,
                                       Diagnostics<Real>& diagnostics)
    : setup_(setup), diagnostics_(diagnostics) {
  switches_.bounded_since.resize(setup.scalars.size());
  for (int n = 0; n < scalars.count(); ++n) {
    const Scalar& scalar = setup.scalars[n];
    Outlook& outlook = outlooks_.emplace_back();
    if (scalar.advection != ScalarAdvection::automatic) continue;
    const std::vector<ScalarCondition> conditions = conditions_of(setup, n);
    outlook.is_reviewed = !may_switch(scalar.source) &&
                          std::ranges::none_of(conditions, may_switch, &ScalarCondition::amount);
    if (!outlook.is_reviewed) switches_.bounded_since[n] = 0;
    // The initial field does not show the fronts that these will make.
    outlook.starts_bounded = !setup.bodies.empty() || scalar.source.uses(position_variable, 3);
    const SampledRange values = sampled_range(setup, scalar);
    outlook.values = {values.low - scalars.offset(n), values.high - scalars.offset(n)};
    const Extent domain = extent_of(setup.mesh);
    outlook.supply = value_range(scalar.source, domain);
    for (const ScalarCondition& condition : conditions) {
      if (condition.kind == ScalarCondition::Kind::value) continue;
      const ValueRange flux = value_range(condition.amount, domain);
      outlook.supply = {std::min(outlook.supply.min, flux.min),
                        std::max(outlook.supply.max, flux.max)};
    }
  }
}

template <class Real>
Case AdvectionChoice<Real>::in_force() const {
  Case chosen = setup_;
  if (switches_.upwind_since) chosen.advection = Advection::upwind;
  for (std::size_t n = 0; n < chosen.scalars.size(); ++n) {
    if (switches_.bounded_since[n]) chosen.scalars[n].advection = ScalarAdvection::bounded;
  }
  return chosen;
}

template <class Real>
bool AdvectionChoice<Real>::may_turn_upwind() const {
  return setup_.advection == Advection::automatic && !switches_.upwind_since;
}

template <class Real>
std::int64_t AdvectionChoice<Real>::next_review(std::int64_t step) const {
  if (std::ranges::any_of(outlooks_, &Outlook::is_reviewed)) {
    return round_up(step + 1, steps_between_scalar_reviews);
  }
  return may_turn_upwind() ? next_flow_review(step) : std::numeric_limits<std::int64_t>::max();
}

template <class Real>
bool AdvectionChoice<Real>::review(std::int64_t step) {
  const AdvectionSwitches before = switches_;
  if (may_turn_upwind() && step == next_flow_review(step - 1) && flow_is_under_resolved(step)) {
    switches_.upwind_since = step;
  }
  for (int n = 0; n < std::ssize(outlooks_); ++n) {
    std::optional<std::int64_t>& since = switches_.bounded_since[n];
    // A scalar that needed its bounds keeps them for a while, so that it seldom goes to and fro.
    if (!outlooks_[n].is_reviewed || (since && step < 4 * *since)) continue;
    if (!needs_bounds(n, step)) {
      since.reset();
    } else if (!since) {
      since = step;
    }
  }
  return switches_ != before;
}

template <class Real>
bool AdvectionChoice<Real>::flow_is_under_resolved(std::int64_t step) {
  const FlowSums& flow = diagnostics_.flow();
  const WideDissipation upwinding =
      diagnostics_.dissipation_by(wide_scheme<Real>(2, Advection::upwind, {}));
  // A subgrid model does not act in the smooth stream ahead of a body, where the noise then stays.
  const double physical = setup_.viscosity * upwinding.squared_gradient +
                          (setup_.bodies.empty() ? flow.eddy_dissipation : 0);
  // The gradients along the flow belong to waves of under six cells,
  const bool is_rough = upwinding.numerical > upwinding.of_differences;
  // which somewhere reach a hundredth of the speed,
  const bool is_significant = upwinding.largest_noise > 1e-4 * std::pow(upwinding.largest_speed, 3);
  // and outlive many cells' travel. Turbulence that a mesh holds has a ratio of up to about 5. At
  // first it may be higher, so that viscosity has the time to smooth a noisy start.
  const double allowed = 10 * (1 + 500 / static_cast<double>(step));
  const bool is_undamped = upwinding.numerical > allowed * physical;
  return is_rough && is_significant && is_undamped;
}

// It is harder to leave the bounded scheme than to stay out of it.
template <class Real>
bool AdvectionChoice<Real>::needs_bounds(int n, std::int64_t step) {
  const Outlook& outlook = outlooks_[n];
  if (step == 0 && outlook.starts_bounded) return true;
  const ScalarSmoothness& found = diagnostics_.scalar_smoothness(n);
  const bool is_bounded = switches_.bounded_since[n].has_value();
  const double tolerance = is_bounded ? 1e-8 : 1e-4;  // of the range
  const auto passes = [&](const Extremes& reach, ValueRange bounds) {
    return std::max(reach.highest - bounds.max, bounds.min - reach.lowest) >
           tolerance * bounds.width();
  };

  // No value may pass those that the case gives. A supply moves that bound beyond the field.
  const ValueRange now{found.values.lowest, found.values.highest};
  const ValueRange both{std::min(outlook.values.min, now.min),
                        std::max(outlook.values.max, now.max)};
  const double room = both.width() / 10;
  if (passes(found.with_wiggles, {both.min - (outlook.supply.min < 0 ? room : 0),
                                  both.max + (outlook.supply.max > 0 ? room : 0)})) {
    return true;
  }
  // Where diffusion does little, wiggles grow unchecked until the next review.
  const double allowed = is_bounded ? 2 : 5;
  const bool is_undamped = step == 0 || found.limiter_loss > allowed * found.diffusive_loss;
  return is_undamped && passes(found.with_dispersion, now);
}

template <class Real>
void AdvectionChoice<Real>::save(StateNumbers& numbers) const {
  if (const auto since = switches_.upwind_since)
    numbers["upwind_since"] = static_cast<double>(*since);
  for (int n = 0; n < std::ssize(outlooks_); ++n) {
    const Scalar& scalar = setup_.scalars[n];
    const std::optional<std::int64_t> since = switches_.bounded_since[n];
    if (since) numbers[bounded_since_name(scalar)] = static_cast<double>(*since);
    if (!since && scalar.advection != ScalarAdvection::bounded) numbers[central_name(scalar)] = 1;
  }
}

// A scalar is taken as bounded unless the numbers say otherwise.
template <class Real>
void AdvectionChoice<Real>::load(const StateNumbers& numbers) {
  const auto step_of = [&](const std::string& name) {
    return numbers.contains(name) ? static_cast<std::int64_t>(numbers.at(name)) : 0;
  };
  if (numbers.contains("upwind_since") && may_turn_upwind()) {
    switches_.upwind_since = step_of("upwind_since");
  }
  for (int n = 0; n < std::ssize(outlooks_); ++n) {
    const Scalar& scalar = setup_.scalars[n];
    if (outlooks_[n].is_reviewed && !numbers.contains(central_name(scalar))) {
      switches_.bounded_since[n] = step_of(bounded_since_name(scalar));
    }
  }
}

template class AdvectionChoice<float>;
template class AdvectionChoice<double>;

}  // namespace squall

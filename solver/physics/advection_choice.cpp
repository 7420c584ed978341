#include "solver/physics/advection_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

#include "solver/motion/body_frame.hpp"

namespace squall {
namespace {

constexpr std::int64_t steps_between_scalar_reviews = 10;
constexpr std::int64_t first_hold = 100;

constexpr std::int64_t next_flow_review(std::int64_t step) {
  return step < 50 ? 50 : (step / 100 + 1) * 100;
}

std::string number_name(const Scalar& scalar, const char* what) {
  return fmt::format("advection.{}.{}", scalar.name, what);
}

}  // namespace

template <class Real>
AdvectionChoice<Real>::AdvectionChoice(const Case& setup, const Scalars<Real>& scalars,
                                       Diagnostics<Real>& diagnostics)
    : setup_(setup), diagnostics_(diagnostics) {
  switches_.bounded_since.resize(setup.scalars.size());
  for (int n = 0; n < scalars.count(); ++n) {
    const Scalar& scalar = setup.scalars[n];
    if (scalar.advection != ScalarAdvection::automatic) continue;
    if (may_meet_sudden_front(setup, scalar)) {
      switches_.bounded_since[n] = 0;
    } else {
      reviewed_.push_back({n, {setup, scalar, scalars.offset(n)}});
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
  if (!reviewed_.empty()) {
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
  for (Reviewed& one : reviewed_) {
    std::optional<std::int64_t>& since = switches_.bounded_since[one.scalar];
    if (since && step < *since + one.hold) continue;
    if (!since && step % (2 * first_hold) == 0) one.hold /= 2;
    if (!needs_bounds(one, step)) {
      since.reset();
    } else if (!since) {
      since = step;
      if (step > 0) one.hold = std::max(2 * one.hold, first_hold);
    }
  }
  return switches_ != before;
}

template <class Real>
bool AdvectionChoice<Real>::flow_is_under_resolved(std::int64_t step) {
  const FlowSums& flow = diagnostics_.flow();
  const WideDissipation upwinding =
      diagnostics_.dissipation_by(wide_scheme<Real>(2, Advection::upwind, {}));
  // A wall that crosses the mesh sheds noise, once the faces beside it lie outside its sublayer.
  constexpr double most_cell_reynolds = 20;
  if (upwinding.largest_speed * setup_.mesh.narrowest_cell() >
          most_cell_reynolds * setup_.viscosity &&
      has_travelling_body(setup_)) {
    return true;
  }
  // A subgrid model does not act in the smooth stream ahead of a body, where the noise then stays.
  const bool has_smooth_stream =
      !setup_.bodies.empty() &&
      setup_.count(BoundaryKind::inflow) + setup_.count(BoundaryKind::pressure) > 0;
  const double physical = setup_.viscosity * upwinding.squared_gradient +
                          (has_smooth_stream ? 0 : flow.eddy_dissipation);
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

template <class Real>
bool AdvectionChoice<Real>::needs_bounds(Reviewed& one, std::int64_t step) {
  const Scalar& scalar = setup_.scalars[one.scalar];
  const FlowSums& flow = diagnostics_.flow();
  return one.detector.finds_front(diagnostics_.scalar_smoothness(one.scalar),
                                  switches_.bounded_since[one.scalar].has_value(), step == 0) ||
         strain_outruns_diffusion(setup_, scalar, flow.energy, flow.squared_gradient);
}

template <class Real>
void AdvectionChoice<Real>::save(StateNumbers& numbers) const {
  if (const auto since = switches_.upwind_since)
    numbers["upwind_since"] = static_cast<double>(*since);
  for (const auto& [n, detector, hold] : reviewed_) {
    const Scalar& scalar = setup_.scalars[n];
    numbers[number_name(scalar, "bounded_since")] =
        static_cast<double>(switches_.bounded_since[n].value_or(-1));
    numbers[number_name(scalar, "hold")] = static_cast<double>(hold);
    if (!detector.bounds) continue;
    numbers[number_name(scalar, "lowest")] = detector.bounds->min;
    numbers[number_name(scalar, "highest")] = detector.bounds->max;
  }
}

// A scalar is taken as bounded unless the numbers say otherwise.
template <class Real>
void AdvectionChoice<Real>::load(const StateNumbers& numbers) {
  const auto steps = [&](const std::string& name) {
    return numbers.contains(name) ? static_cast<std::int64_t>(numbers.at(name)) : 0;
  };
  if (numbers.contains("upwind_since") && may_turn_upwind())
    switches_.upwind_since = steps("upwind_since");
  for (auto& [n, detector, hold] : reviewed_) {
    const Scalar& scalar = setup_.scalars[n];
    const std::int64_t since = steps(number_name(scalar, "bounded_since"));
    if (since >= 0) switches_.bounded_since[n] = since;
    hold = steps(number_name(scalar, "hold"));
    if (!numbers.contains(number_name(scalar, "lowest"))) continue;
    detector.bounds = {numbers.at(number_name(scalar, "lowest")),
                       numbers.at(number_name(scalar, "highest"))};
  }
}

template class AdvectionChoice<float>;
template class AdvectionChoice<double>;

}  // namespace squall

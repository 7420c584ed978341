#include "solver/physics/scalar_fronts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "solver/case/sampling.hpp"

namespace squall {
namespace {

// Whether the value may jump or bend at some time.
bool may_switch(const Expression& value) {
  const auto is_abrupt = [](const Instruction& next) {
    using enum Op;
    constexpr std::array abrupt{logical_not, abs, sign, floor,     ceil, round,
                                trunc,       min, max,  remainder, fmod, atan2};
    return next.op >= copysign || std::ranges::count(abrupt, next.op) > 0;
  };
  return value.uses(time_variable) && std::ranges::any_of(value.code(), is_abrupt);
}

ValueRange joined(ValueRange one, ValueRange other) {
  return {std::min(one.min, other.min), std::max(one.max, other.max)};
}

}  // namespace

// What enters through an inflow is as sharp along the stream as its change is quick. A body's
// layer is seldom resolved on the grid that it cuts.
bool may_meet_sudden_front(const Case& setup, const Scalar& scalar) {
  const auto has_sudden_face = [&](int face) {
    const Expression& amount = scalar.boundary[face / 2][face % 2].amount;
    return is_open(setup.boundary[face / 2][face % 2].kind) ? amount.uses(time_variable)
                                                            : may_switch(amount);
  };
  return !setup.bodies.empty() || may_switch(scalar.source) ||
         std::ranges::any_of(std::views::iota(0, 6), has_sudden_face);
}

// Strain at the rate S thins a scalar down to Batchelor's scale, sqrt(kappa / S). This asks whether
// that is under a thirtieth of a mean cell, in a flow that is not uniform.
bool strain_outruns_diffusion(const Case& setup, const Scalar& scalar, double energy,
                              double squared_gradient) {
  const double volume = setup.mesh.volume();
  const double cell =
      std::pow(volume / static_cast<double>(setup.mesh.cell_count()), 1.0 / setup.mesh.dimensions);
  const double strain = std::sqrt(squared_gradient / volume);
  return strain * cell * cell > 1000 * scalar.diffusivity &&
         strain * cell > 1e-5 * std::sqrt(energy / volume);
}

FrontDetector::FrontDetector(const Case& setup, const Scalar& scalar, double offset) {
  const Extent domain = extent_of(setup.mesh);
  ValueRange supply = value_range(scalar.source, domain);
  Scalar without_walls = scalar;
  for (int face = 0; face < 6; ++face) {
    ScalarCondition& condition = without_walls.boundary[face / 2][face % 2];
    if (condition.kind == ScalarCondition::Kind::gradient) {
      supply = joined(supply, value_range(condition.amount, domain));
    } else if (condition.amount.uses(time_variable)) {
      supply = any_value;
    }
    if (!is_open(setup.boundary[face / 2][face % 2].kind)) condition = {};
  }
  const SampledRange all = sampled_range(setup, scalar);
  const SampledRange fluid = sampled_range(setup, without_walls);
  prescribed_ = {all.low - offset, all.high - offset};
  if (all.low < fluid.low) origins_[0] = Origin::wall;
  if (all.high > fluid.high) origins_[1] = Origin::wall;
  if (supply.min < 0) origins_[0] = Origin::supply;
  if (supply.max > 0) origins_[1] = Origin::supply;
}

bool FrontDetector::finds_front(const ScalarSmoothness& found, bool is_bounded, bool is_at_start) {
  // All tolerances are parts of the range. By Origin, how far a zigzag may pass a bound:
  constexpr double slight = 1e-4;
  const std::array leeway =
      is_bounded ? std::array{-slight, 0.003, 0.1} : std::array{slight, 0.03, 0.1};
  // The values themselves get at least this, as a peak may lie between two cells at first.
  constexpr double least_for_values = 0.01;

  const ValueRange now{found.values.lowest, found.values.highest};
  if (!bounds) bounds = joined(prescribed_, now);
  const ValueRange both = joined(*bounds, now);
  const auto excess = [](const Extremes& reach, ValueRange limits, int side) {
    return side == 0 ? limits.min - reach.lowest : reach.highest - limits.max;
  };
  // Where diffusion does little, wiggles grow unchecked until the next review.
  const bool is_undamped =
      is_at_start || found.limiter_loss > (is_bounded ? 2 : 5) * found.diffusive_loss;
  return std::ranges::any_of(std::array{0, 1}, [&](int side) {
    const double allowed = leeway[static_cast<std::size_t>(origins_[side])];
    const bool has_passed =
        origins_[side] != Origin::supply &&
        excess(found.values, *bounds, side) > std::max(allowed, least_for_values) * both.width();
    return has_passed || excess(found.with_wiggles, both, side) > allowed * both.width() ||
           (is_undamped && excess(found.with_dispersion, now, side) > slight * now.width());
  });
}

}  // namespace squall

// How an expression changes with time, found from its own terms by interval arithmetic. Nothing is
// sampled, so no pulse is too brief and no patch too small to be seen.
#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include "solver/case/value_range.hpp"

namespace squall {

// The phase by which an oscillation may advance in one step: 16 steps to a period.
inline constexpr double radians_per_step = std::numbers::pi / 8;

// A switch is a change of formula at one time in all places, as in `t > 5` or `max(0, sin(t))`.
enum class Switch : std::uint8_t { none, kink, jump };

// Each query is about an interval of time. The answer is a cautious bound, which tightens as the
// interval shrinks.
class TimeDependence {
 public:
  // The expression acts within `place`, whose cells are at least `cell` wide, at the times `life`.
  // A term counts as constant while it moves by under `negligible` of its range over `life`.
  TimeDependence(const Expression& expression, const Extent& place, const Point& cell,
                 ValueRange life, double negligible);

  [[nodiscard]] bool changes(ValueRange times) const;
  [[nodiscard]] bool rate_changes(ValueRange times) const;  // by more than a millionth
  // The angular frequency that a step must resolve, between two switches. For a travelling front or
  // pattern, that frequency allows it to move one cell in a step.
  [[nodiscard]] double frequency(ValueRange times) const;
  [[nodiscard]] Switch switches(ValueRange times) const;
  // The range of the expression in a fluid at rest.
  [[nodiscard]] ValueRange values(ValueRange times) const;

 private:
  // Calls amend(n, term) on the result of each instruction n, and returns the last Term.
  template <class Amend>
  auto evaluate(const Extent& box, ValueRange times, ValueRange velocity, const Amend& amend) const;
  [[nodiscard]] auto without_negligible_terms(const Extent& box, ValueRange times) const;
  [[nodiscard]] double frequency_in(const Extent& box, ValueRange times) const;
  void divide_place(ValueRange life);

  const Expression* expression_;
  Extent place_;
  std::vector<Extent> boxes_;  // a subdivision of place_
  Point cell_;
  std::vector<double> negligible_;  // by instruction, the largest change that counts as none
};

}  // namespace squall

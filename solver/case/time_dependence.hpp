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

// A change of formula that comes at one time in all places, as in `t > 5` or `max(0, sin(t))`.
enum class Switch : std::uint8_t { none, kink, jump };

// Each question is about a span of time, and may be answered too cautiously; the less so, the
// shorter the span.
class TimeDependence {
 public:
  // The expression acts within `place`, where cells are at least `cell` wide, during `life`. A term
  // counts as constant while it moves by under `negligible` of its range over that life.
  TimeDependence(const Expression& expression, const Extent& place, const Point& cell,
                 ValueRange life, double negligible);

  [[nodiscard]] bool changes(ValueRange times) const;
  // The angular frequency that a step must resolve, between two switches. A front or a pattern that
  // travels counts with one cell to a step.
  [[nodiscard]] double frequency(ValueRange times) const;
  [[nodiscard]] Switch switches(ValueRange times) const;
  // In a fluid at rest.
  [[nodiscard]] ValueRange values(ValueRange times) const;

 private:
  // Calls amend(n, term) on the result of each instruction n, and returns that of the last.
  template <class Amend>
  auto evaluate(const Extent& box, ValueRange times, ValueRange velocity, const Amend& amend) const;
  [[nodiscard]] auto without_negligible_terms(const Extent& box, ValueRange times) const;
  [[nodiscard]] double frequency_in(const Extent& box, ValueRange times) const;
  void divide_place(ValueRange life);

  const Expression* expression_;
  Extent place_;
  std::vector<Extent> boxes_;  // that fill the place
  Point cell_;
  std::vector<double> negligible_;  // by instruction
};

}  // namespace squall

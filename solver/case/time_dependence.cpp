#include "solver/case/time_dependence.hpp"

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>

#include "solver/case/time_bounds.hpp"

namespace squall {

using time_bounds::Term;

template <class Amend>
auto TimeDependence::evaluate(const Extent& box, ValueRange times, ValueRange velocity,
                              const Amend& amend) const {
  const auto variable = [&](int which) -> Term {
    if (which == time_variable) return {.value = times, .rate = {1, 1}, .uniform_rate = 1};
    if (which >= velocity_variable) return {.value = velocity, .reads_velocity = true};
    const int axis = which - position_variable;
    return {.value = {box.min[axis], box.max[axis]},
            .per_cell = std::min(cell_[axis], place_.length(axis))};
  };
  std::array<Term, max_stack_depth> stack;
  int depth = 0;
  std::size_t n = 0;
  for (const Instruction& next : expression_->code()) {
    const int operands = operand_count(next.op);
    depth -= operands;
    Term& result = stack[depth];
    double middle = result.middle;
    std::size_t text =
        boost::hash_value(std::tuple(static_cast<int>(next.op), next.variable, next.value,
                                     reinterpret_cast<std::uintptr_t>(next.table)));
    for (int k = 0; k < operands; ++k) boost::hash_combine(text, stack[depth + k].text);
    if (operands == 0) {
      result = next.op == Op::constant ? Term{{next.value, next.value}} : variable(next.variable);
      middle = std::midpoint(result.value.min, result.value.max);
    } else if (next.op == Op::look_up) {
      result = function_of(DataTable::of(next), result);
      middle = (*next.table)(middle);
    } else if (operands == 1) {
      result = function_of(next.op, result);
      middle = apply(next.op, middle);
    } else if (operands == 2) {
      result = function_of(next.op, result, stack[depth + 1]);
      middle = apply(next.op, middle, stack[depth + 1].middle);
    } else {
      result = choice(result, stack[depth + 1], stack[depth + 2]);
      middle = stack[depth + (middle != 0 ? 1 : 2)].middle;
    }
    result.text = text;
    result.middle = middle;
    result.half_span = times.width() / 2;
    amend(n++, result);
    ++depth;
  }
  return stack[0];
}

TimeDependence::TimeDependence(const Expression& expression, const Extent& place, const Point& cell,
                               ValueRange life, double negligible)
    : expression_(&expression), place_(place), boxes_{place}, cell_(cell) {
  // Finds each term's range over the run; underrating one only costs steps. An exponential or a
  // power may be vast while a switch has turned it off, so only values within 1 of its least count.
  evaluate(place, life, any_value, [&](std::size_t n, Term& term) {
    constexpr std::array growing{Op::exp, Op::exp2, Op::expm1, Op::sinh, Op::cosh, Op::power};
    if (std::ranges::count(growing, expression.code()[n].op) > 0) {
      const double least = std::fmax(term.value.min, std::fmin(term.value.max, 0));
      term.value = {std::max(term.value.min, least - 1), std::min(term.value.max, least + 1)};
    }
    const double range = term.value.width();
    negligible_.push_back(std::isfinite(range) ? negligible * range : 0);
  });
  divide_place(life);
}

auto TimeDependence::without_negligible_terms(const Extent& box, ValueRange times) const {
  return evaluate(box, times, any_value, [&](std::size_t n, Term& term) {
    if (term.changes() && term.value.width() > negligible_[n]) return;
    term.rate = {};
    term.uniform_rate = term.frequency = term.highest_frequency = 0;
  });
}

// Interval arithmetic overrates a term that uses a coordinate twice, such as y/(y + 0.01), but less
// so in a smaller box. The box with the highest frequency is halved for as long as that lowers it.
void TimeDependence::divide_place(ValueRange life) {
  constexpr std::size_t most_boxes = 24;
  const auto frequency_of = [&](const Extent& box) { return frequency_in(box, life); };
  for (bool gains = true; gains && boxes_.size() < most_boxes;) {
    const auto worst = std::ranges::max_element(boxes_, {}, frequency_of);
    const Extent whole = *worst;
    gains = false;
    for (int axis = 0; axis < 3 && !gains; ++axis) {
      if (!expression_->uses(position_variable + axis)) continue;
      Extent lower = whole;
      Extent upper = whole;
      lower.max[axis] = upper.min[axis] = std::midpoint(whole.min[axis], whole.max[axis]);
      gains = std::max(frequency_of(lower), frequency_of(upper)) < 0.8 * frequency_of(whole);
      if (!gains) continue;
      *worst = lower;
      boxes_.push_back(upper);
    }
  }
}

bool TimeDependence::changes(ValueRange times) const {
  return without_negligible_terms(place_, times).changes();
}

bool TimeDependence::rate_changes(ValueRange times) const {
  const ValueRange rate = without_negligible_terms(place_, times).rate;
  const bool is_even = rate.width() < 1e-6 * rate.largest() || rate.largest() == 0;
  return !is_even;
}

// A weak overtone is resolved less closely than the main wave, but by at least four steps a period.
double TimeDependence::frequency_in(const Extent& box, ValueRange times) const {
  const Term whole = without_negligible_terms(box, times);
  return std::max(whole.frequency, whole.highest_frequency / 4);
}

double TimeDependence::frequency(ValueRange times) const {
  double highest = 0;
  for (const Extent& box : boxes_) highest = std::max(highest, frequency_in(box, times));
  return highest;
}

Switch TimeDependence::switches(ValueRange times) const {
  return evaluate(place_, times, any_value, [](std::size_t, const Term&) {}).switches;
}

ValueRange TimeDependence::values(ValueRange times) const {
  return evaluate(place_, times, {}, [](std::size_t, const Term&) {}).value;
}

}  // namespace squall

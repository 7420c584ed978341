#include "solver/case/time_dependence.hpp"

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

namespace squall {
namespace {

constexpr ValueRange one{1, 1};

ValueRange operator+(ValueRange a, ValueRange b) {
  const ValueRange sum{a.min + b.min, a.max + b.max};
  return sum.min <= sum.max ? sum : any_value;
}
ValueRange operator*(ValueRange a, ValueRange b) { return range_of(Op::multiply, a, b); }
ValueRange either_sign(double size) { return {-size, size}; }
double product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

// Bounds on a subexpression, over a box in space and an interval of time.
struct Term {
  ValueRange value;
  ValueRange rate{};  // d/dt at a fixed position
  // For a term in t alone: its value at the middle of the time interval, and half that interval.
  double middle = std::numeric_limits<double>::quiet_NaN();
  double half_span = 0;
  double uniform_rate = 0;  // the magnitude of the spatially uniform part of `rate`
  double per_cell = 0;      // the largest change from one cell to the next
  std::size_t text = 0;     // a hash of its code
  bool reads_velocity = false;
  bool is_separable = true;  // a function of time, times one of position
  bool is_distance = false;  // abs() of something
  // The angular frequencies of its oscillating terms: the mean, weighted by range, and the highest.
  double frequency = 0;
  double highest_frequency = 0;
  Switch switches = Switch::none;

  [[nodiscard]] bool changes() const { return rate.largest() > 0; }
  [[nodiscard]] bool is_uniform() const { return per_cell == 0 && !reads_velocity; }
  [[nodiscard]] bool is_zero() const { return value.largest() == 0; }

  // Raises the frequencies to `needed`, unless that is infinite only at some position or velocity.
  void resolve(double needed) {
    if (std::isnan(needed) || (std::isinf(needed) && !is_uniform())) return;
    frequency = std::max(frequency, needed);
    highest_frequency = std::max(highest_frequency, needed);
  }
};

// The chain rule for f(a, b), given the ranges of f, df/da and df/db.
Term chain(ValueRange value, ValueRange by_a, const Term& a, ValueRange by_b = {},
           const Term& b = {}) {
  Term result{.value = value,
              .rate = by_a * a.rate + by_b * b.rate,
              .per_cell = product(by_a.largest(), a.per_cell) + product(by_b.largest(), b.per_cell),
              .reads_velocity = a.reads_velocity || b.reads_velocity,
              .frequency = std::max(a.frequency, b.frequency),
              .highest_frequency = std::max(a.highest_frequency, b.highest_frequency),
              .switches = std::max(a.switches, b.switches)};
  result.is_separable = result.is_uniform() || !result.changes();
  if (result.is_uniform()) {
    result.uniform_rate = result.rate.largest();
  } else if (by_a.width() == 0 && by_b.width() == 0) {
    result.uniform_rate =
        product(by_a.largest(), a.uniform_rate) + product(by_b.largest(), b.uniform_rate);
  }
  return result;
}

Term sum(const Term& a, const Term& b, double sign) {
  // Two terms may be identical, as when a sweep makes two amplitudes equal. Interval arithmetic
  // could never show that their difference is zero, however short the time interval.
  if (sign < 0 && a.text != 0 && a.text == b.text) return {};
  const ValueRange by_b{sign, sign};
  Term result = chain(a.value + by_b * b.value, one, a, by_b, b);
  // For terms that nearly cancel, middle +- rate * half_span is a tighter bound on the sum.
  if (const double reach = result.rate.largest() * std::max(a.half_span, b.half_span);
      result.is_uniform() && 2 * reach < result.value.width() / 2) {
    const double middle = a.middle + sign * b.middle;
    if (std::isfinite(middle)) result.value = {middle - reach, middle + reach};
  }
  if (b.is_zero()) result.is_separable = a.is_separable;
  if (a.is_zero()) result.is_separable = b.is_separable;
  const double mean =
      std::lerp(a.frequency, b.frequency, b.value.width() / (a.value.width() + b.value.width()));
  if (a.frequency > 0 && b.frequency > 0 && std::isfinite(mean)) result.frequency = mean;
  return result;
}

Term times(const Term& a, const Term& b) {
  if (a.is_zero() || b.is_zero()) return {};
  Term result = chain(a.value * b.value, b.value, a, a.value, b);
  if (!a.changes() && a.is_uniform()) result.uniform_rate = a.value.largest() * b.uniform_rate;
  if (!b.changes() && b.is_uniform()) result.uniform_rate = b.value.largest() * a.uniform_rate;
  result.is_separable = a.is_separable && b.is_separable;
  return result;
}

// The frequency of a function that varies over a `scale` of its argument and levels off beyond.
// Intervals overrate the tails of a travelling pattern, so such a pattern may move a cell per step.
double passing_frequency(const Term& argument, double scale) {
  const double travelling = std::max(argument.rate.largest() - argument.uniform_rate, 0.0);
  return product(argument.uniform_rate, 1 / scale) +
         product(travelling, 1 / std::max(scale, argument.per_cell / radians_per_step));
}

// Marks a result that changes its formula where `decider` passes some value. A decider that is
// uniform in space makes a switch; any other makes a front that moves through the cells.
Term switched(Term result, const Term& decider, Switch kind) {
  if (kind == Switch::jump && decider.per_cell > 0) result.per_cell += result.value.width();
  if (!decider.changes()) return result;
  if (kind == Switch::jump) result.rate = any_value;
  if (decider.is_uniform()) {
    result.switches = std::max(result.switches, kind);
  } else if (!decider.reads_velocity && (kind == Switch::jump || !decider.is_separable)) {
    constexpr double least_steps = 64;  // for the front to cross the decider's whole range
    const double per_step = std::min(decider.per_cell, decider.value.width() / least_steps);
    result.resolve(radians_per_step * decider.rate.largest() / per_step);
  }
  return result;
}

// The Term of a piecewise constant function of `decider`.
Term stepped(ValueRange value, const Term& decider) {
  if (value.width() == 0) return {value};
  return switched(chain(value, {}, decider), decider, Switch::jump);
}

// An upper bound on |f'| of a smooth function f, given the ranges of its argument and value.
double steepest(Op op, ValueRange argument, ValueRange value) {
  const double least = argument.least();
  const double most = argument.largest();
  switch (op) {
    case Op::exp:
    case Op::exp2:
      return value.max;
    case Op::expm1:
      return value.max + 1;
    case Op::sinh:
    case Op::cosh:
      return std::cosh(most);
    case Op::tan:
      return 1 + value.largest() * value.largest();
    case Op::asin:
    case Op::acos:
    case Op::atanh:
      return 1 / std::max(1 - most * most, 0.0);
    case Op::acosh:
      return 1 / std::sqrt(std::max(least * least - 1, 0.0));
    case Op::log1p:
      return 1 / std::max(1 + argument.min, 0.0);
    case Op::log:
    case Op::log2:
    case Op::log10:
      return std::numbers::log2e / least;
    case Op::sqrt:
    case Op::cbrt:
      return least == 0 ? never : value.least() / (2 * least);
    case Op::tgamma:
    case Op::lgamma:
      return never;
    case Op::erf:
    case Op::erfc:
      return 2 * std::numbers::inv_sqrtpi;
    default:
      return 1;
  }
}

Term function_of(Op op, const Term& a) {
  const ValueRange value = range_of(op, a.value);
  switch (op) {
    case Op::negate:
      return sum({}, a, -1);
    case Op::logical_not:
    case Op::sign:
    case Op::floor:
    case Op::ceil:
    case Op::round:
    case Op::trunc:
      return stepped(value, a);
    case Op::abs: {
      const ValueRange sign{a.value.min < 0 ? -1.0 : 1.0, a.value.max > 0 ? 1.0 : -1.0};
      Term result = a.is_zero() ? a : chain(value, sign, a);
      result.is_distance = true;
      return sign.width() > 0 ? switched(result, a, Switch::kink) : result;
    }
    default:
      break;
  }
  ValueRange slope = either_sign(steepest(op, a.value, value));
  if (op == Op::sin) slope = range_of(Op::cos, a.value);
  if (op == Op::cos) slope = range_of(Op::negate, range_of(Op::sin, a.value));
  Term result = chain(value, slope, a);
  if (op == Op::sin || op == Op::cos || op == Op::tan) {
    result.resolve(a.rate.largest());
    if (std::isinf(value.width())) return switched(result, a, Switch::jump);  // at a pole
  } else if (op == Op::atan || op == Op::asinh) {
    result.resolve(passing_frequency(a, std::max(a.value.least(), 1.0)));
  } else if (op == Op::log || op == Op::log2 || op == Op::log10) {
    result.resolve(passing_frequency(a, a.value.least()));
  } else if (op != Op::sqrt && op != Op::cbrt) {
    result.resolve(passing_frequency(a, 1));
  }
  return result;
}

// base^exponent. Third-order steps integrate a square exactly, but a higher power makes a sharp
// peak and a negative one a pole, which the step must resolve.
Term power(const Term& base, double exponent) {
  const ValueRange n{exponent, exponent};
  const ValueRange slope = n * range_of(Op::power, base.value, {exponent - 1, exponent - 1});
  Term result = chain(range_of(Op::power, base.value, n), slope, base);
  if (exponent < 0) result.resolve(passing_frequency(base, base.value.least() / -exponent));
  if (exponent > 2) result.resolve(passing_frequency(base, base.value.largest() / (exponent - 2)));
  return result;
}

// max(a, b) with a `sign` of 1, and min(a, b) with -1.
Term extreme(ValueRange value, const Term& a, const Term& b, double sign) {
  const Term lead = sum(a, b, -1);
  const ValueRange ahead = lead.value * ValueRange{sign, sign};
  if (ahead.min >= 0) return a;
  if (ahead.max <= 0) return b;
  return switched(chain(value, {0, 1}, a, {0, 1}, b), lead, Switch::kink);
}

Term function_of(Op op, const Term& a, const Term& b) {
  const ValueRange value = range_of(op, a.value, b.value);
  const auto with_value = [&](Term term) {
    term.value = value;
    return term;
  };
  switch (op) {
    case Op::add:
    case Op::subtract:
      return sum(a, b, op == Op::add ? 1 : -1);
    case Op::multiply:
      return times(a, b);
    case Op::divide:
      return with_value(times(a, power(b, -1)));
    case Op::power:
      if (b.value.width() == 0) return power(a, b.value.min);
      return with_value(function_of(Op::exp, times(b, function_of(Op::log, a))));
    case Op::min:
    case Op::max:
      return extreme(value, a, b, op == Op::max ? 1 : -1);
    case Op::hypot:
      return chain(value, either_sign(1), a, either_sign(1), b);
    case Op::atan2: {
      const double radius = range_of(Op::hypot, a.value, b.value).min;
      Term angle = chain(value, either_sign(1 / radius), a, either_sign(1 / radius), b);
      angle.resolve(passing_frequency(a, radius) + passing_frequency(b, radius));
      const bool crosses_cut = b.value.min < 0 && a.value.least() == 0;
      return crosses_cut ? switched(angle, a, Switch::jump) : angle;
    }
    case Op::fmod:
    case Op::remainder: {
      const Term periods =
          function_of(op == Op::fmod ? Op::trunc : Op::round, function_of(Op::divide, a, b));
      const Term rest = sum(a, times(periods, b), -1);
      return periods.value.width() == 0 ? rest : with_value(rest);
    }
    case Op::copysign:
      return with_value(times(function_of(Op::abs, a), function_of(Op::sign, b)));
    default: {
      // A comparison such as abs(x - t) < w is a pulse of half-width w.
      Term difference = sum(a, b, -1);
      const double half_width = (a.is_distance ? b : a).value.least();
      if ((a.is_distance || b.is_distance) && half_width > 0) {
        difference.per_cell = std::min(difference.per_cell, half_width / 8);
      }
      if (op == Op::logical_and || op == Op::logical_or) return stepped(value, difference);
      return stepped(range_of(op, difference.value, {}), difference);
    }
  }
}

Term choice(const Term& condition, const Term& if_true, const Term& if_false) {
  if (condition.value.least() > 0) return if_true;
  if (condition.is_zero()) return if_false;
  const ValueRange value = range_of_choice(condition.value, if_true.value, if_false.value);
  const Term either = chain(value, {0, 1}, if_true, {0, 1}, if_false);
  return switched(chain(value, one, either, {}, condition), condition, Switch::jump);
}

}  // namespace

template <class Amend>
auto TimeDependence::evaluate(const Extent& box, ValueRange times, ValueRange velocity,
                              const Amend& amend) const {
  const auto variable = [&](int which) -> Term {
    if (which == time_variable) return {.value = times, .rate = one, .uniform_rate = 1};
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
        boost::hash_value(std::tuple(static_cast<int>(next.op), next.variable, next.value));
    for (int k = 0; k < operands; ++k) boost::hash_combine(text, stack[depth + k].text);
    if (operands == 0) {
      result = next.op == Op::constant ? Term{{next.value, next.value}} : variable(next.variable);
      middle = std::midpoint(result.value.min, result.value.max);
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

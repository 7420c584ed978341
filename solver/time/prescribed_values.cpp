#include "solver/time/prescribed_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "solver/motion/body_frame.hpp"

namespace squall {
namespace {

constexpr double horizon = 1e30;          // no run gets this far
constexpr double blur = 1e-12;            // the uncertainty of a switch, relative to its time
constexpr double steps_to_a_pulse = 16;   // from one switch to the next
constexpr double steps_to_a_window = 32;  // where an oscillation limits them

Point narrowest_cell(const Mesh& mesh) {
  return {mesh.narrowest_cell(0), mesh.narrowest_cell(1), mesh.narrowest_cell(2)};
}

// The box in which a body acts: the domain's whole length along an axis whose boundary it crosses.
Extent place_of(const Body& body, const Extent& domain) {
  if (body.motion) return domain;
  Extent bounds = body.shape->bounds();
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] >= domain.min[axis] && bounds.max[axis] <= domain.max[axis]) continue;
    bounds.min[axis] = domain.min[axis];
    bounds.max[axis] = domain.max[axis];
  }
  return bounds;
}

double size_of_time(double time) { return std::max(std::abs(time), 1 / horizon); }

bool may_switch(const TimeDependence& prescribed, ValueRange times) {
  return prescribed.switches(times) != Switch::none;
}

// Brackets a switch that begins at `first`. Its time is rounded to 12 digits if that stays inside.
SwitchTime bracket(const TimeDependence& prescribed, double first, double resolution) {
  const double margin = 16 * resolution;
  double width = resolution;
  while (may_switch(prescribed, {first + width, first + width + 2 * margin})) {
    width *= 2;
    // Interval arithmetic cannot tell that two sides of a comparison stay equal, so give up.
    if (width > 1e6 * margin) return {.before = first};
  }
  SwitchTime found{first - margin, std::stod(fmt::format("{:.11e}", first)),
                   first + width + margin};
  if (found.time < found.before || found.time > found.after) found.time = first;
  return found;
}

// The first switch after `from`. The search skips ever longer intervals that hold no switch, and
// shorter ones as one comes near. The intervals overlap, so that no switch hides on a border. If
// the search gives up, only `before` is set.
SwitchTime find_switch(const TimeDependence& prescribed, double from) {
  double span = horizon;
  for (int tries = 0; tries < 1000; ++tries) {
    const double resolution = blur / 16 * size_of_time(from);
    if (!may_switch(prescribed, {from - resolution, from + span})) {
      from += span;
      span *= 2;
      if (from >= horizon) return {};
    } else if (span > resolution) {
      span /= span > 1e3 * size_of_time(from) ? 64 : 4;
    } else {
      return bracket(prescribed, from, resolution);
    }
  }
  return {.before = from};
}

// The longest duration from `from` on, up to `room`, that needs at most steps_to_a_window steps. It
// is 0 at a singularity of the expression, which no step resolves.
double span_of_window(const TimeDependence& prescribed, double from, double room) {
  const auto fits = [&](double span) {
    return prescribed.frequency({from, from + span}) * span <= steps_to_a_window * radians_per_step;
  };
  // A far horizon is not tried at once, since a bound that overflows there is ignored.
  if (room < horizon && fits(room)) return room;
  double shorter = 0;
  double longer = std::min(1e-9 * size_of_time(from), room);
  while (fits(longer)) {
    if (longer == room) return room;
    shorter = longer;
    longer = std::min(64 * longer, room);
  }
  for (int n = 0; n < 6 && shorter > 0; ++n) {
    const double middle = std::sqrt(shorter * longer);
    (fits(middle) ? shorter : longer) = middle;
  }
  return shorter;
}

// Whether it is the angle of a body that turns within its own outline, and so acts by its rate
// alone.
bool spins_in_place(const Case& setup, const Expression* value) {
  return std::ranges::any_of(setup.bodies, [&](const Body& body) {
    const auto is_it = [&](const Expression& position) { return &position == value; };
    return body.motion && std::ranges::any_of(body.motion->shift, is_it) &&
           !frame_of(setup, body)->travels();
  });
}

}  // namespace

std::vector<PrescribedValue> prescribed_values_of(const Case& setup) {
  const Extent domain = extent_of(setup.mesh);
  const auto end_of = [&](int face) {
    Extent end = domain;
    end.min[face / 2] = end.max[face / 2] = (face % 2 == 0 ? domain.min : domain.max)[face / 2];
    return end;
  };
  std::vector<PrescribedValue> values;
  for (int axis = 0; axis < 3; ++axis) {
    values.push_back({&setup.forcing.acceleration[axis], domain});
    if (const auto& bulk = setup.forcing.bulk_velocity[axis])
      values.push_back({&*bulk, domain, true});
    for (int face = 0; face < 6; ++face) {
      const Boundary& boundary = setup.boundary[face / 2][face % 2];
      values.push_back({&boundary.velocity[axis], end_of(face), axis == face / 2});
    }
  }
  for (int face = 0; face < 6; ++face) {
    values.push_back({.value = &setup.boundary[face / 2][face % 2].pressure,
                      .place = end_of(face),
                      .driven_width = setup.mesh.narrowest_cell(face / 2)});
    if (const auto& turbulence = setup.boundary[face / 2][face % 2].turbulence)
      values.push_back({&turbulence->intensity, end_of(face)});
  }
  // A source S in one cell raises N^2 at the rate |b| S / h. A gradient G on a wall acts as the
  // source kappa G / h, and a value V as 2 kappa V / h^2.
  const double h = setup.mesh.narrowest_cell();
  for (std::size_t n = 0; n < setup.scalars.size(); ++n) {
    const Scalar& scalar = setup.scalars[n];
    const double heating = scalar.buoyancy_size() / h;
    const auto add = [&](const ScalarCondition& condition, const Extent& place) {
      const bool is_value = condition.kind == ScalarCondition::Kind::value;
      const double source = scalar.diffusivity * (is_value ? 2 / (h * h) : 1 / h);
      values.push_back({&condition.amount, place, false, heating * source, is_value});
    };
    values.push_back({&scalar.source, domain, false, heating});
    for (int face = 0; face < 6; ++face) {
      const ScalarCondition& condition = scalar.boundary[face / 2][face % 2];
      add(condition, end_of(face));
      if (!condition.patch) continue;
      values.push_back(
          {&condition.patch->gradient, end_of(face), false, heating * scalar.diffusivity / h});
    }
    for (const Body& body : setup.bodies) add(body.scalars[n], place_of(body, domain));
  }
  for (const Body& body : setup.bodies) {
    for (int n = 0; n < 6 && body.motion; ++n)
      values.push_back({.value = &body.motion->shift[n], .place = domain, .is_position = true});
  }
  std::erase_if(
      values, [](const PrescribedValue& prescribed) { return *prescribed.value == Expression{}; });
  return values;
}

PrescribedValues::PrescribedValues(const Case& setup) {
  const ValueRange life{setup.initial.time.value_or(0), never};
  const Point cell = narrowest_cell(setup.mesh);
  for (const PrescribedValue& prescribed : prescribed_values_of(setup)) {
    if (!prescribed.value->uses(time_variable) && prescribed.heating == 0) continue;
    values_.push_back({prescribed, {*prescribed.value, prescribed.place, cell, life, 1e-9}});
  }
}

double PrescribedValues::first_time(double start) const {
  const double after = start + blur * std::max(std::abs(start), 1e-3);
  const bool switches = std::ranges::any_of(values_, [&](const Analysed& one) {
    return may_switch(one.dependence, {2 * start - after, after});
  });
  return switches ? after : start;
}

TimeWindow PrescribedValues::window(double from, double earliest) const {
  TimeWindow window{.from = from, .to = never, .max_dt = never, .next_switch = {}};
  from = std::max(from, earliest);
  std::vector<SwitchTime> switches;
  for (const Analysed& one : values_) {
    const SwitchTime found = find_switch(one.dependence, from);
    if (found.time < never) {
      switches.push_back(found);
    } else {
      window.to = std::min(window.to, std::midpoint(from, found.before));
    }
  }
  SwitchTime& next = window.next_switch;
  std::ranges::sort(switches, {}, &SwitchTime::before);
  if (!switches.empty()) {
    next = switches.front();
    for (const SwitchTime& other : switches) {
      if (other.before <= next.after) next.after = std::max(next.after, other.after);
    }
    window.max_dt = std::max((next.time - earliest) / steps_to_a_pulse, next.after - next.before);
  }

  const double room = std::clamp(next.before - from, 0.0, horizon);
  for (const Analysed& one : values_) {
    const double span = span_of_window(one.dependence, from, room);
    if (span < room) window.to = std::min(window.to, from + span * 7 / 8);
    if (span == 0) continue;
    const double frequency = one.dependence.frequency({from, from + span});
    window.max_dt =
        std::min({window.max_dt, radians_per_step / frequency, span < room ? span / 8 : never});
    // In a step, a pressure p adds at most the speed sqrt(2 dt dp/dt).
    if (const double width = one.prescribed.driven_width; width > 0) {
      const double slope = frequency * one.dependence.values({from, from + span}).width() / 2;
      if (std::isfinite(slope))
        window.max_dt = std::min(window.max_dt, std::cbrt(width * width / slope));
    }
  }
  return window;
}

double PrescribedValues::oscillation_dt(double start) const {
  const double late = start + 1e9;
  double frequency = 0;
  for (const Analysed& one : values_) {
    const double span = span_of_window(one.dependence, late, horizon);
    if (span > 0) frequency = std::max(frequency, one.dependence.frequency({late, late + span}));
  }
  return radians_per_step / frequency;
}

bool PrescribedValues::flow_jumps(const SwitchTime& at) const {
  return std::ranges::any_of(values_, [&](const Analysed& one) {
    const Switch found = one.dependence.switches({at.before, at.after});
    return one.prescribed.is_position ? found != Switch::none
                                      : one.prescribed.sets_flow && found == Switch::jump;
  });
}

// With N^2 = heating * t, the limit keeps N dt below 0.3^(3/2) = 0.16.
double PrescribedValues::first_step(double time, double dt) const {
  double heating = 0;
  for (const Analysed& one : values_) {
    const ValueRange values = one.dependence.values({time, time + dt});
    const double change = std::max(values.width(), one.prescribed.is_value ? 0 : values.largest());
    if (std::isfinite(change)) heating += one.prescribed.heating * change;
  }
  return std::min(dt, 0.3 / std::cbrt(heating));
}

double settling_time(const Case& setup) {
  const double start = setup.initial.time.value_or(0);
  const double end = std::max(setup.time.end.value_or(start + 1e9), start);
  const Point cell = narrowest_cell(setup.mesh);
  double settled = -never;
  for (const PrescribedValue& prescribed : prescribed_values_of(setup)) {
    if (!prescribed.value->uses(time_variable)) continue;
    const TimeDependence dependence(*prescribed.value, prescribed.place, cell, {start, end}, 1e-6);
    double changing = std::max(start, settled);
    const bool is_spin = spins_in_place(setup, prescribed.value);
    const auto changes_after = [&](double time) {
      return is_spin ? dependence.rate_changes({time, end}) : dependence.changes({time, end});
    };
    if (!changes_after(changing)) continue;
    settled = end;
    for (int n = 0; n < 64; ++n) {
      const double middle = std::midpoint(changing, settled);
      (changes_after(middle) ? changing : settled) = middle;
    }
  }
  return settled;
}

}  // namespace squall

// When the boundary values, forcing and sources switch, and how short a step must be to follow
// them in between. Stability says nothing of either in a quiet fluid.
#pragma once

#include <vector>

#include "solver/case/time_dependence.hpp"

namespace squall {

// An expression of the case that acts on the flow or on a scalar.
struct PrescribedValue {
  const Expression* value;
  Extent place;            // holds all points at which it acts
  bool sets_flow = false;  // through a face or as a bulk velocity, so that it acts at once
  double heating = 0;      // how fast one unit of it can raise the squared buoyancy frequency
  bool is_value = false;   // of a scalar on a boundary, which heats only as it changes
};

std::vector<PrescribedValue> prescribed_values_of(const Case& setup);

// Round-off blurs a switch, so it is known as a time between two that surely lie on either side.
struct SwitchTime {
  double before = never;
  double time = never;
  double after = never;
};

// A span of time over which one limit on the step holds.
struct TimeWindow {
  double from = -never;
  double to = -never;  // a step that starts before this may run past it
  double max_dt = never;
  SwitchTime next_switch;
};

// All follows from the case and the arguments alone, and nothing from time.end, so a run that is
// continued or extended takes the steps of a straight one.
class PrescribedValues {
 public:
  explicit PrescribedValues(const Case& setup);

  // The time at which to take the expressions when a run starts, just past any switch at its start.
  [[nodiscard]] double first_time(double start) const;
  // `earliest` is first_time(), or just past the last switch.
  [[nodiscard]] TimeWindow window(double from, double earliest) const;
  // The step that the oscillations which go on for ever will ask for.
  [[nodiscard]] double oscillation_dt(double start) const;
  // Whether the flow through a face, or the bulk velocity, jumps.
  [[nodiscard]] bool flow_jumps(const SwitchTime& at) const;
  // A first step, of at most `dt`, within which the scalars cannot yet move the fluid by much. The
  // step rule sees their buoyancy only once it is there.
  [[nodiscard]] double first_step(double time, double dt) const;

 private:
  struct Analysed {
    PrescribedValue prescribed;
    TimeDependence dependence;
  };

  std::vector<Analysed> values_;
};

// From when on no term of a drive changes by more than a millionth of its range, up to time.end;
// minus infinity if none ever does.
double settling_time(const Case& setup);

}  // namespace squall

#include "app/run/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "solver/errors.hpp"
#include "solver/simulation.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// How close two output times must be to count as one. A thousandth of the shortest interval covers
// an interval that was written as a rounded decimal. Where intervals span many steps, a tenth of a
// step is enough to avoid a tiny step.
double slack_of(const Case& setup) {
  double shortest = setup.output.interval.value_or(infinity);
  for (const Slice& slice : setup.slices) {
    shortest = std::min(shortest, slice.output.interval.value_or(infinity));
  }
  double round_off = 0;
  if (setup.statistics) {
    shortest = std::min(shortest, setup.statistics->interval.value_or(infinity));
    round_off = round_off_at(setup.statistics->start);
  }
  if (std::isinf(shortest)) return round_off;
  const double dt = setup.time.dt.value_or(
      std::min(estimate_step(setup).accurate, setup.time.max_dt.value_or(infinity)));
  return std::max(std::clamp(dt / 10, 1e-6 * shortest, 1e-3 * shortest), round_off);
}

// The times origin + k * interval, of the section that `name` names.
struct Ticks {
  std::string name;
  std::optional<double> interval;
  double origin = 0;

  [[nodiscard]] double first_between(double after, double end) const {
    if (!interval || after >= end) return infinity;
    double k = std::floor((after - origin) / *interval);
    if (std::max(std::abs(k), std::abs(after / *interval)) > 1e15) {
      throw InputError(
          fmt::format("{}.interval = {} is lost in round-off at t = {}", name, *interval, after));
    }
    while (origin + k * *interval <= after) ++k;
    return origin + k * *interval;
  }
};

}  // namespace

Schedule::Schedule(const Case& setup) : setup_(setup), slack_(slack_of(setup)) {}

Target Schedule::next_target(double last_target, double now) const {
  const double end = setup_.time.end.value_or(infinity);
  const double after = std::max(now, last_target + slack_);
  const auto next_frame = [&](const std::string& name, const Output& output) {
    const double from = std::max(after, output.start.value_or(-infinity) - slack_);
    return Ticks{name, output.interval}.first_between(from, end);
  };

  const double snapshot = next_frame("output", setup_.output);
  double begin = infinity;
  double block_end = infinity;
  if (const auto& averaging = setup_.statistics) {
    if (averaging->start > after) begin = averaging->start;
    block_end = Ticks{"statistics", averaging->interval, averaging->start}.first_between(
        std::max(after, averaging->start), end);
  }
  double time = std::min({snapshot, begin, block_end});
  std::vector<double> frames;
  for (const Slice& slice : setup_.slices) {
    time = std::min(time, frames.emplace_back(next_frame("slice." + slice.name, slice.output)));
  }
  if (snapshot <= time + slack_) time = snapshot;
  if (time >= end - slack_) time = end;

  const auto is_due = [&](double when) { return when <= time + slack_; };
  Target target{time, {.snapshot = is_due(snapshot), .slices = {}, .block_end = is_due(block_end)}};
  target.due.sample = is_due(std::min({snapshot, begin, block_end, end}));
  for (const double frame : frames) target.due.slices.push_back(is_due(frame));
  return target;
}

Due Schedule::due_at_start(std::int64_t step, double now) const {
  const auto is_due = [&](const Output& output) {
    return step == 0 && now >= output.start.value_or(now);
  };
  Due due{.snapshot = is_due(setup_.output),
          .slices = {},
          .sample = setup_.statistics && now <= setup_.statistics->start + slack_};
  for (const Slice& slice : setup_.slices) due.slices.push_back(is_due(slice.output));
  return due;
}

void add_last_frames(Due& due, const Case& setup) {
  due.snapshot = true;
  due.slices.assign(setup.slices.size(), true);
}

bool Schedule::statistics_have_begun(double now) const {
  return setup_.statistics && now >= setup_.statistics->start - slack_;
}

std::string_view reason_to_finish(const TimeControl& control, std::int64_t step, double time,
                                  bool is_steady) {
  if (control.end && time >= *control.end) return "end";
  if (control.steps && step >= *control.steps) return "steps";
  if (is_steady) return "steady";
  return {};
}

}  // namespace squall

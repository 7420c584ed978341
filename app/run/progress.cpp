#include "app/run/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>

#include "io/text/duration.hpp"

namespace squall {

Progress::Progress(const Case& setup, Moment first, Log& log)
    : setup_(setup), first_(first), log_(log) {}

void Progress::update(Moment now) {
  const bool bar_is_due = log_.has_bar() && since_bar_.lap(0.2);
  const bool line_is_due = since_line_.lap(line_period_);
  if (!bar_is_due && !line_is_due) return;

  std::string line = fmt::format("step {}, t = {:.6g}", now.step, now.time);
  std::string bar;
  if (const auto ahead = outlook(now)) {
    constexpr int width = 20;
    line = fmt::format("{:3}%  {}, {}{} left", static_cast<int>(100 * ahead->done), line,
                       setup_.time.steady ? "at most " : "", format_duration(ahead->seconds_left));
    bar = fmt::format("[{:{}}] ", std::string(static_cast<int>(width * ahead->done), '='), width);
  }
  if (bar_is_due) log_.show_bar(bar + line);
  if (!line_is_due) return;
  line_period_ = std::min(2 * line_period_, 600.0);
  if (log_.has_bar()) {
    log_.record(line);
  } else {
    log_.info(line);
  }
}

std::optional<Progress::Outlook> Progress::outlook(Moment now) const {
  std::optional<Outlook> soonest;
  const auto consider = [&](double origin, double first, double current, double goal) {
    if (current <= first) return;
    const Outlook ahead{std::clamp((current - origin) / (goal - origin), 0.0, 1.0),
                        running_.seconds() * (goal - current) / (current - first)};
    if (!soonest || ahead.seconds_left < soonest->seconds_left) soonest = ahead;
  };
  if (setup_.time.end) {
    consider(setup_.initial.time.value_or(first_.time), first_.time, now.time, *setup_.time.end);
  }
  if (setup_.time.steps) {
    consider(0, static_cast<double>(first_.step), static_cast<double>(now.step),
             static_cast<double>(*setup_.time.steps));
  }
  return soonest;
}

}  // namespace squall

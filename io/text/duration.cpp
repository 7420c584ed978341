#include "io/text/duration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {

double parse_duration(std::string_view text) {
  const std::vector<std::string_view> parts = input::split(input::trim(text), "-");
  std::vector<std::string_view> fields = input::split(parts.back(), ":");
  fields.insert(fields.begin(), parts.size() == 2 ? parts.front() : "0");
  const auto is_count = [](std::string_view field) {
    return !field.empty() && field.size() <= 6 && std::ranges::all_of(field, input::is_digit);
  };
  if (parts.size() > 2 || fields.size() != 4 || !std::ranges::all_of(fields, is_count)) {
    throw InputError(fmt::format(
        "'{}' is {}; write all three fields of [D-]HH:MM:SS, such as 00:30:00 for half an hour",
        input::excerpt(text), fields.size() == 3 ? "ambiguous" : "not a duration"));
  }
  const auto field = [&](int n) { return static_cast<double>(std::stoi(std::string(fields[n]))); };
  return ((field(0) * 24 + field(1)) * 60 + field(2)) * 60 + field(3);
}

std::string format_duration(double seconds) {
  constexpr long long day = 86400;
  // An estimate of the time remaining can be anything, NaN included.
  const long long whole = seconds > 0 ? std::llround(std::min(seconds, 999'999.0 * day)) : 0;
  const std::string clock =
      fmt::format("{:02}:{:02}:{:02}", whole % day / 3600, whole / 60 % 60, whole % 60);
  return whole < day ? clock : fmt::format("{}-{}", whole / day, clock);
}

}  // namespace squall

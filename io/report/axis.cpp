#include "io/report/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>

#include "io/text/text.hpp"

namespace squall::report {
namespace {

// The least of 1, 2 and 5 times a power of ten that is no less than `rough`.
double round_step(double rough) {
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= rough * (1 - 1e-9)) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> multiples_within(double low, double high, double step) {
  std::vector<double> values;
  const auto last = static_cast<std::int64_t>(std::floor(high / step + 1e-9));
  for (auto n = static_cast<std::int64_t>(std::ceil(low / step - 1e-9)); n <= last; ++n) {
    values.push_back(static_cast<double>(n) * step);
  }
  return values;
}

// `size` is that of the largest label, so that all of an axis have one notation.
std::string label_of(double value, double size) {
  if (value == 0 || (size >= 1e-3 && size < 1e6)) return fmt::format("{:.12g}", value);
  const std::string text = fmt::format("{:.11e}", value);
  const std::size_t e = text.find('e');
  const std::string_view digits =
      input::trim(input::trim(std::string_view(text).substr(0, e), "0"), ".");
  return fmt::format("{}e{}", digits, std::stoi(text.substr(e + 1)));
}

std::vector<Tick> logarithmic_ticks(double low, double high, int most) {
  const double decades = std::log10(high) - std::log10(low);
  const double step = std::max(1.0, round_step(decades / most));
  const std::vector<double> factors =
      3 * decades <= most + 1 ? std::vector<double>{1, 2, 5} : std::vector<double>{1};
  std::vector<Tick> ticks;
  for (const double power : multiples_within(std::log10(low) - 1, std::log10(high), step)) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10, power);
      if (value < low || value > high) continue;
      ticks.push_back({value, label_of(value, low < 1e-3 ? low : high)});
    }
  }
  return ticks;
}

}  // namespace

bool is_drawable(double value) { return std::abs(value) < 1e280; }

double Axis::fraction(double value) const {
  const auto place = [&](double number) { return is_logarithmic ? std::log10(number) : number; };
  return (place(value) - place(low)) / (place(high) - place(low));
}

bool Axis::can_show(double value) const {
  return is_drawable(value) && (!is_logarithmic || value >= low);
}

std::vector<Tick> Axis::ticks(int most) const {
  if (is_logarithmic) return logarithmic_ticks(low, high, most);
  std::vector<Tick> found;
  if (!categories.empty()) {
    const std::size_t stride = (categories.size() + most - 1) / most;
    const std::size_t letters = 48 * stride / std::max(categories.size(), 2 * stride);
    for (std::size_t n = 0; n < categories.size(); n += stride) {
      found.push_back({static_cast<double>(n), input::excerpt(categories[n], letters)});
    }
    return found;
  }
  const auto spread = [&](int count) {
    return multiples_within(low, high, round_step((high - low) / count));
  };
  // One tick gives no scale, and asking for five always yields two.
  for (const double value : spread(spread(most).size() < 2 ? 5 : most)) {
    found.push_back({value, label_of(value, std::max(std::abs(low), std::abs(high)))});
  }
  return found;
}

Axis axis_for(std::string name, std::span<const double> values, double margin, double crowding) {
  std::vector<double> sorted;
  std::ranges::copy_if(values, std::back_inserter(sorted), is_drawable);
  if (sorted.empty()) return {std::move(name), 0, 1};
  std::ranges::sort(sorted);
  constexpr double tiny = 1e-280;
  const double low = sorted.front();
  const double high = sorted.back();
  const double median = sorted[(sorted.size() - 1) / 2];
  if (low >= 0 && median > tiny && median < crowding * high) {
    const double least = *std::ranges::upper_bound(sorted, tiny);
    const double spare = std::pow(10, margin * (std::log10(high) - std::log10(least)));
    return {std::move(name), least / spare, std::min(high * spare, 1e300), true};
  }
  // Values that agree to six digits are drawn as one: the rest is mostly round-off.
  const double size = std::max(std::abs(low), std::abs(high));
  if (size < tiny) return {std::move(name), -1, 1};
  const double spare = high - low > 1e-6 * size ? margin * (high - low) : size / 10;
  return {std::move(name), low - spare, high + spare};
}

}  // namespace squall::report

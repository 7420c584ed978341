#include "io/report/frame.hpp"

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

constexpr std::string_view ink = "#5a6575";
constexpr double letter_width = 7.5;

double widest_label(const std::vector<Tick>& ticks) {
  std::size_t letters = 0;
  for (const Tick& tick : ticks) letters = std::max(letters, tick.label.size());
  return letter_width * static_cast<double>(letters);
}

std::vector<Tick> ticks_up(const Axis& axis, double height) {
  return axis.ticks(std::clamp(static_cast<int>(height / 28), 4, 7));
}

// As many ticks as leave room between their labels.
std::vector<Tick> ticks_across(const Axis& axis, double width) {
  for (int most = std::max(static_cast<int>(width / 48), 2);; --most) {
    std::vector<Tick> ticks = axis.ticks(most);
    const double needed = (widest_label(ticks) + 6) * (static_cast<double>(ticks.size()) - 1);
    if (needed <= width || most == 1) return ticks;
  }
}

Html text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     escaped(text));
}

double aspect_of(const Axis& horizontal, const Axis& vertical) {
  return (horizontal.high - horizontal.low) / (vertical.high - vertical.low);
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

Html stroke(std::string_view path, std::string_view colour, double width) {
  return fmt::format(
      R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"/>)", path,
      colour, width);
}

Html vertical_ticks(const Axis& axis, double x, double height, int side) {
  Html labels;
  std::string marks;
  for (const Tick& tick : ticks_up(axis, height)) {
    const double y = height * (1 - axis.fraction(tick.value));
    marks += fmt::format("M{:.1f} {:.1f}h{}", x, y, 4 * side);
    labels += text_at(x + 7 * side, y + 4, side < 0 ? "end" : "start", tick.label);
  }
  return stroke(marks, ink) + labels;
}

Html Frame::grid() const {
  std::string lines;
  for (const Tick& tick : ticks_across(horizontal, width)) {
    lines += fmt::format("M{:.1f} 0v{:.1f}", x(tick.value), height);
  }
  for (const Tick& tick : ticks_up(vertical, height)) {
    lines += fmt::format("M0 {:.1f}h{:.1f}", y(tick.value), width);
  }
  return stroke(lines, "#e6e9ee");
}

Html Frame::around(const Html& content, double beside) const {
  Html axes = vertical_ticks(vertical, 0, height, -1);
  std::string outline = fmt::format("M0 0H{:.1f}V{:.1f}H0z", width, height);
  for (const Tick& tick : ticks_across(horizontal, width)) {
    outline += fmt::format("M{:.1f} {:.1f}v4", x(tick.value), height);
    axes += text_at(x(tick.value), height + 18, "middle", tick.label);
  }
  axes += stroke(outline, ink) + text_at(width / 2, height + 35, "middle", horizontal.name);

  const double labels = widest_label(ticks_up(vertical, height)) + 10;
  const double left = vertical.name.empty() ? std::max(labels, 62.0) : std::max(labels, 34.0) + 16;
  axes += text_at(6 - left, height / 2 + 4, "middle", vertical.name);
  return fmt::format(
      R"(<svg width="{0:.0f}" height="{1:.0f}" viewBox="{2:.0f} -10 {0:.0f} {1:.0f}">{3}{4}</svg>)",
      left + width + std::max(beside, 22.0), height + 52, -left, content, axes);
}

Frame frame_of_space(Axis horizontal, Axis vertical) {
  const double aspect = std::clamp(aspect_of(horizontal, vertical), 1.0 / 5, 12.0);
  const double height = std::min(270 / std::sqrt(aspect), 460.0);
  return {std::move(horizontal), std::move(vertical), height * aspect, height};
}

std::string scale_note(const Frame& frame) {
  const double ratio = aspect_of(frame.horizontal, frame.vertical) * frame.height / frame.width;
  return std::abs(ratio - 1) < 1e-6 ? "" : "Not to scale. ";
}

}  // namespace squall::report

// Axes with their ticks, and the box that they put around a drawing. Within the box, pixels count
// from the top left corner.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/report/html.hpp"

namespace squall::report {

struct Tick {
  double value = 0;
  std::string label;
};

struct Axis {
  Axis() = default;
  Axis(std::string label, double from, double to, bool logarithmic = false)
      : name(std::move(label)), low(from), high(to), is_logarithmic(logarithmic) {}

  std::string name;
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;
  std::vector<std::string> categories;  // if any, they stand at 0, 1, 2, ...

  // The value's place on the axis, from 0 at `low` to 1 at `high`.
  [[nodiscard]] double fraction(double value) const;
  [[nodiscard]] bool can_show(double value) const;
  // Ticks at round values; about `most` of them, or fewer.
  [[nodiscard]] std::vector<Tick> ticks(int most) const;
};

// Whether the value is finite, and so small that the difference of two such values is finite too.
bool is_drawable(double value);

// An axis that holds all drawable values, with `margin` of its length to spare at each end. It is
// logarithmic if most would otherwise crowd within `crowding` of the largest from zero.
Axis axis_for(std::string name, std::span<const double> values, double margin, double crowding = 0);

struct Frame {
  Axis horizontal;
  Axis vertical;
  double width = 0;
  double height = 0;

  [[nodiscard]] double x(double value) const { return width * horizontal.fraction(value); }
  [[nodiscard]] double y(double value) const { return height * (1 - vertical.fraction(value)); }

  // Faint lines at the ticks.
  [[nodiscard]] Html grid() const;
  // An <svg> with the content, the axes around it, and `beside` more pixels on the right.
  [[nodiscard]] Html around(const Html& content, double beside = 0) const;
};

// The frame of a piece of the domain: to scale, unless it is too slender to see.
Frame frame_of_space(Axis horizontal, Axis vertical);
// Empty if the frame is to scale.
std::string scale_note(const Frame& frame);

// Ticks and labels along the vertical line at `x`, on its left (`side` is -1) or right (+1).
Html vertical_ticks(const Axis& axis, double x, double height, int side);

Html stroke(std::string_view path, std::string_view colour, double width = 1);

}  // namespace squall::report

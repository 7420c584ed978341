// A file that is cut off or damaged must never pass for a smaller body, so every count and every
// vertex is checked as it is read.
#include "io/geometry/stl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string_view>

#include "io/text/file_format.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + 4;
constexpr std::size_t triangle_bytes = 50;
constexpr std::size_t telling_bytes = 1024;  // enough to tell binary from text
constexpr std::size_t most_credible_triangles = std::size_t{1} << 28;  // they would fill 13 GB

// The word "solid" proves nothing, since binary files begin with it too. But their count of
// triangles is below 2^24, and so ends in a zero byte, which text has none of.
bool is_binary(std::string_view content) {
  return content.substr(0, telling_bytes).find('\0') != std::string_view::npos;
}

std::size_t count_in_header(std::string_view content) {
  if (content.size() < header_bytes) throw InputError("is cut off within its header");
  std::size_t count = 0;
  for (std::size_t n = header_bytes; n > title_bytes; --n) {
    count = 256 * count + static_cast<unsigned char>(content[n - 1]);
  }
  if (count > most_credible_triangles) throw InputError("is no STL file, text or binary");
  return count;
}

void refuse_too_many(std::size_t count) {
  if (count <= max_stl_triangles) return;
  throw InputError(fmt::format("has {} triangles, past the limit of {}; export it more coarsely",
                               count, max_stl_triangles));
}

// Calls `action`, and puts the file's name before an InputError from it. A file that begins as one
// of another format does is named for that, whichever check it failed.
template <class Action>
auto naming(const std::string& name, std::string_view content, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} {}", name, foreign_format_advice(content, "STL").value_or(error.what())));
  }
}

// After the header, each triangle is a normal, three corners and two spare bytes.
std::vector<Point> binary_corners(std::string_view content) {
  if (content.starts_with("\xFF\xFEs") || content.starts_with("\xFF\xFES")) {
    throw InputError("is text in UTF-16; save it as UTF-8");
  }
  const std::size_t count = count_in_header(content);
  const std::size_t held = (content.size() - header_bytes) / triangle_bytes;
  if (held != count) {
    throw InputError(
        fmt::format("is {} or is no STL file: its header counts {} triangles, but it holds {}",
                    held < count ? "cut off" : "damaged", count, held));
  }
  refuse_too_many(count);
  static_assert(std::endian::native == std::endian::little);
  std::vector<Point> corners(3 * count);
  for (std::size_t n = 0; n < corners.size(); ++n) {
    std::array<float, 3> at{};
    std::memcpy(at.data(),
                &content[header_bytes + n / 3 * triangle_bytes + (1 + n % 3) * sizeof at],
                sizeof at);
    corners[n] = {at[0], at[1], at[2]};
  }
  return corners;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// The size of a number such as 1.25e3, as (whole + 15 decimals) * 10^exponent in single precision.
// Squall 0.1.0 rounded it so, and its runs continue bit for bit only with the same corners.
float rounded_in_parts(std::string_view number) {
  const auto value = [](std::string_view part) {
    return input::to_number(part.substr(part.starts_with('+') ? 1 : 0)).value_or(0);
  };
  const std::size_t e = std::min(number.find('e'), number.size());
  const std::size_t point = std::min(number.find('.'), e);
  const std::string_view decimals = number.substr(0, e).substr(std::min(point + 1, e), 15);
  const double fraction = value(decimals) * std::pow(10.0, -static_cast<double>(decimals.size()));
  const float mantissa =
      static_cast<float>(std::abs(value(number.substr(0, point)))) + static_cast<float>(fraction);
  if (e == number.size()) return mantissa;
  return mantissa * std::pow(10.0F, static_cast<float>(value(number.substr(e + 1))));
}

// Some programs write the decimal comma of their locale.
std::optional<double> to_coordinate(std::string_view field) {
  std::string plain(field.substr(field.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  const std::optional<double> exact = input::to_number(plain);
  if (!exact || field.starts_with("+-")) return std::nullopt;
  return std::isfinite(*exact) ? std::copysign(rounded_in_parts(plain), *exact) : *exact;
}

// None unless the text is three numbers, each after a blank.
std::optional<Point> to_corner(std::string_view text) {
  Point corner{};
  for (double& coordinate : corner) {
    const auto* const start = std::ranges::find_if_not(text, is_blank);
    const auto* const end = std::find_if(start, text.end(), is_blank);
    const std::optional<double> value = to_coordinate({start, end});
    if (start == text.begin() || !value) return std::nullopt;
    coordinate = *value;
    text = {end, text.end()};
  }
  return text.empty() ? std::optional(corner) : std::nullopt;
}

// Gathers the corners of all solids, from lines in lower case.
struct Facets {
  std::vector<Point> corners;
  std::size_t count = 0;
  int corners_of_last = 3;
  bool is_in_solid = false;

  void add_line(std::string_view line, std::size_t number) {
    const auto fail = [&](std::string_view problem) {
      throw InputError(fmt::format("is damaged at line {}: {}", number, problem));
    };
    const bool ends_solid = line.starts_with("endsolid") || line.starts_with("end solid");
    if (line.starts_with("solid")) {
      if (is_in_solid) fail("a solid begins before the last one has ended");
      is_in_solid = true;
    } else if (ends_solid || line.starts_with("facet")) {
      if (!is_in_solid) fail("'solid' must come first");
      if (corners_of_last != 3)
        fail(fmt::format("the facet before has {} corners", corners_of_last));
      is_in_solid = !ends_solid;
      if (ends_solid) return;
      corners_of_last = 0;
      ++count;
    } else if (line.starts_with("vertex")) {
      const std::optional<Point> corner = to_corner(line.substr(6));
      if (!corner) fail("a vertex needs three numbers");
      if (++corners_of_last > 3) fail("this vertex belongs to no triangle");
      if (corner && count <= max_stl_triangles) corners.push_back(*corner);
    }
  }
};

std::string_view last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n\x1A") + 1);
  return text.substr(text.find_last_of("\r\n") + 1);
}

bool has_solid(std::string_view text) {
  while (!text.empty()) {
    if (input::trim(input::take_line(text)).starts_with("solid")) return true;
  }
  return false;
}

std::vector<Point> text_corners(std::string_view text) {
  const std::string content = input::lower_case(input::without_byte_order_mark(text));
  if (!has_solid(content)) throw InputError("is no STL file: no line begins with 'solid'");
  const std::string_view last = last_line(content);
  if (last.find("endsolid") == std::string::npos && last.find("end solid") == std::string::npos) {
    throw InputError("is cut off: its last line is not 'endsolid'");
  }
  Facets facets;
  std::size_t number = 0;
  for (std::string_view rest = content; !rest.empty();) {
    facets.add_line(input::trim(input::take_line(rest)), ++number);
  }
  refuse_too_many(facets.count);
  if (facets.corners_of_last != 3) {
    throw InputError(fmt::format("is damaged: its {} facets have {} corners", facets.count,
                                 facets.corners.size()));
  }
  return std::move(facets.corners);
}

std::vector<Point> read_corners(std::string_view content) {
  if (content.empty()) throw InputError("is empty");
  std::vector<Point> corners = is_binary(content) ? binary_corners(content) : text_corners(content);
  if (corners.empty()) throw InputError("holds no triangles");
  for (std::size_t n = 0; n < corners.size(); ++n) {
    const auto [x, y, z] = corners[n];
    if (std::isfinite(x + y + z)) continue;
    throw InputError(fmt::format("is damaged: triangle {} has a corner at [{}, {}, {}]", n / 3 + 1,
                                 static_cast<float>(x), static_cast<float>(y),
                                 static_cast<float>(z)));
  }
  return corners;
}

}  // namespace

std::string read_stl_file(const std::filesystem::path& path) {
  // A binary file with too many triangles is refused before its gigabytes are read.
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > header_bytes + max_stl_triangles * triangle_bytes) {
    std::string head(telling_bytes, ' ');
    std::ifstream(path, std::ios::binary).read(head.data(), telling_bytes);
    if (is_binary(head))
      naming(path.string(), head, [&] { refuse_too_many(count_in_header(head)); });
  }
  return input::read_file(path, max_stl_bytes);
}

std::vector<Point> parse_stl(std::string_view content, const std::string& name) {
  return naming(name, content, [&] { return read_corners(content); });
}

}  // namespace squall

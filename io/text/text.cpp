#include "io/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <numeric>
#include <system_error>
#include <utility>

#include "io/text/file_format.hpp"
#include "solver/errors.hpp"

namespace squall::input {
namespace {

// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view take_line(std::string_view& text) {
  const auto ends_line = [](char c) { return c == '\r' || c == '\n'; };
  const std::string_view line(text.begin(), std::ranges::find_if(text, ends_line));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::optional<double> to_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Spreadsheets translate their errors (#BEZUG!, #NV), but all are one word in capitals.
bool is_spreadsheet_error(std::string_view cell) {
  const auto is_of_prose = [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); };
  if (!cell.starts_with('#') || std::ranges::any_of(cell, is_of_prose)) return false;
  return cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N/") || cell == "#NV";
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const std::size_t end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_at_outer_commas(std::string_view text) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\' && quote == '"') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (c == ')' || c == ']' || c == '}') {
      --depth;
    } else if (c == ',' && depth == 0) {
      pieces.push_back(text.substr(start, i - start));
      start = i + 1;
    }
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

std::string excerpt(std::string_view text, std::size_t length) {
  while (length > 0 && length < text.size() && continues_character(text[length])) --length;
  std::string result(text.substr(0, length));
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' '; }, ' ');
  return length < text.size() ? result + "..." : result;
}

std::optional<std::string> look_alike_advice(std::string_view text) {
  constexpr auto look_alikes = std::to_array<std::array<std::string_view, 3>>({
      {"\u00A0", "a no-break space", "type a plain space"},
      {"\u202F", "a narrow no-break space", "type a plain space"},
      {"\u200B", "an invisible space", "take it away"},
      {"\uFEFF", "an invisible byte-order mark", "take it away"},
      {"\u2212", "a typographic minus", "type -"},
      {"\u2013", "a dash", "type -"},
      {"\u00D7", "a multiplication sign", "type *"},
      {"\u201C", "a curly quote", "type \""},
      {"\u201D", "a curly quote", "type \""},
      {"\u2018", "a curly quote", "type '"},
      {"\u2019", "a curly quote", "type '"},
  });
  for (const auto& [character, name, remedy] : look_alikes) {
    if (text.find(character) != std::string_view::npos) {
      return fmt::format("'{}' is {}; {}", character, name, remedy);
    }
  }
  return std::nullopt;
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  const bool is_too_large = !no_size && size > max_bytes;
  // The file is read in pieces, since a pipe has no size to ask for.
  std::string text;
  if (!no_size && !is_too_large) text.reserve(size);
  std::array<char, 1 << 14> piece{};
  std::ifstream file(path, std::ios::binary);
  while (file && !is_too_large && text.size() <= max_bytes) {
    file.read(piece.data(), piece.size());
    text.append(piece.data(), file.gcount());
  }
  if (is_too_large || text.size() > max_bytes) {
    throw InputError(
        fmt::format("{} is larger than the limit of {} MiB", path.string(), max_bytes >> 20U));
  }
  if (!file.eof()) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  }
  return text;
}

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::string text = read_file(path, max_bytes);
  if (text.find('\0') != std::string::npos) {
    const std::optional<std::string> advice = foreign_format_advice(text, "plain text");
    throw InputError(fmt::format("{} {}", path.string(),
                                 advice.value_or("is not plain text; save it as UTF-8")));
  }
  return text;
}

std::optional<std::string_view> nearest_name(std::string_view word, const Names& names) {
  const std::string written = lower_case(excerpt(word));
  std::optional<std::string_view> nearest;
  std::size_t least = std::string::npos;
  for (const std::string_view name : names) {
    const std::string known = lower_case(excerpt(name));
    const std::size_t distance = edit_distance(written, known);
    const std::size_t shorter = std::min(written.size(), known.size());
    const bool misspelt = distance <= (shorter + 1) / 3;
    const bool abbreviated =
        shorter >= 3 && (known.starts_with(written) || written.starts_with(known));
    if ((misspelt || abbreviated) && distance < least) {
      nearest = name;
      least = distance;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, const Names& names) {
  if (const auto nearest = nearest_name(word, names)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return "choose from " + excerpt(fmt::to_string(fmt::join(names, ", ")), 400);
}

std::string escaped(std::string_view text) {
  constexpr std::string_view special = R"(&<>"')";
  std::string markup;
  for (const char c : text) {
    if (special.find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup.append("&#").append(std::to_string(int{c})).append(";");
    }
  }
  return markup;
}

}  // namespace squall::input

#include "io/text/csv.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "solver/errors.hpp"

namespace squall {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_among(char c, std::string_view characters) {
  return characters.find(c) != std::string_view::npos;
}

std::string trimmed(std::string_view cell) {
  std::string plain;
  while (!cell.empty()) {
    const bool is_space = cell.starts_with(no_break_space);
    plain += is_space ? ' ' : cell.front();
    cell.remove_prefix(is_space ? no_break_space.size() : 1);
  }
  return std::string(input::trim(plain));
}

std::string csv_cell(std::string text) {
  const std::string_view visible = input::trim(text);
  if (!visible.empty() && is_among(visible.front(), "=+-@") && !to_number(text)) {
    text.insert(text.begin(), '\'');
  }
  // An open bracket would hide the next comma from CsvReader.
  if (text.find_first_of(",;\"\t\r\n([{") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

CsvReader::CsvReader(std::string_view text, char separator, std::size_t max_columns)
    : rest_(input::without_byte_order_mark(text)),
      separator_(separator),
      max_columns_(max_columns) {}

bool CsvReader::next() {
  if (rest_.empty()) return false;
  cells_.clear();
  line_ = ++lines_taken_;
  for (bool has_more = true; has_more;) {
    if (cells_.size() == max_columns_) {
      throw InputError(fmt::format("line {} of the table has more columns than the limit of {}",
                                   line_, max_columns_));
    }
    const std::size_t padding = rest_.find_first_not_of(separator_ == '\t' ? " " : " \t");
    rest_.remove_prefix(std::min(padding, rest_.size()));
    std::string cell = take_quoted();
    cells_.push_back(trimmed(cell.append(take_bare())));
    has_more = !rest_.empty() && !is_among(rest_.front(), "\r\n");
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  }
  return true;
}

// Takes a cell in quotes, or nothing if the quote is never closed. Where spaces separate the cells,
// the quote must close on the same line.
std::string CsvReader::take_quoted() {
  if (!rest_.starts_with('"')) return {};
  std::string cell;
  for (std::size_t at = 1; at < rest_.size(); ++at) {
    if (separator_ == ' ' && is_among(rest_[at], "\r\n")) break;
    if (rest_.substr(at).starts_with(R"("")")) {
      ++at;
    } else if (rest_[at] == '"') {
      rest_.remove_prefix(at + 1);
      lines_taken_ += static_cast<int>(std::ranges::count(cell, '\n'));
      return cell;
    }
    cell += rest_[at];
  }
  return {};
}

std::string_view CsvReader::take_bare() {
  std::size_t end = 0;
  for (int depth = 0; end < rest_.size() && !is_among(rest_[end], "\r\n"); ++end) {
    const bool separates = rest_[end] == separator_ || (rest_[end] == '\t' && separator_ == ' ');
    if (separates && (depth <= 0 || !is_among(separator_, ", "))) break;
    if (is_among(rest_[end], "([{")) ++depth;
    if (is_among(rest_[end], ")]}")) --depth;
  }
  const std::string_view cell = rest_.substr(0, end);
  rest_.remove_prefix(end);
  return cell;
}

std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) line += csv_cell(cell) + ',';
  line.back() = '\n';
  return line;
}

}  // namespace squall

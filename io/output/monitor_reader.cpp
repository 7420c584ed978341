#include "io/output/monitor_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <stdexcept>

#include "solver/errors.hpp"

namespace squall {

namespace {

// Column names are made of letters, digits, '_' and '.', so nothing is ever quoted.
auto cells_of(std::string_view line) {
  return std::views::split(line, ',') | std::views::transform([](const auto& cell) {
           return std::string_view(cell.begin(), cell.end());
         });
}

double leading_number(std::string_view text) {
  double value = NAN;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

MonitorReader::MonitorReader(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
  if (!stream_ && std::filesystem::exists(path)) {
    throw std::runtime_error("cannot read " + path.string());
  }
  stream_.exceptions(std::ios::badbit);
  if (!next_line()) return;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (line_.starts_with(byte_order_mark)) line_.erase(0, byte_order_mark.size());
  if (!line_.starts_with("step,time,")) {
    throw InputError(path.string() +
                     " no longer begins with \"step,time,\", as if another program had saved it; "
                     "restore it, or move it away to begin a new one");
  }
  for (const std::string_view name : cells_of(line_)) columns_.emplace_back(name);
}

std::optional<std::size_t> MonitorReader::place_of(std::string_view column) const {
  const auto found = std::ranges::find(columns_, column);
  if (found == columns_.end()) return std::nullopt;
  return found - columns_.begin();
}

bool MonitorReader::next() {
  while (next_line()) {
    if (!line_.empty()) return true;
  }
  return false;
}

double MonitorReader::step() const { return leading_number(line_); }

bool MonitorReader::next_line() {
  if (!std::getline(stream_, line_) || stream_.eof()) return false;
  bytes_ += line_.size() + 1;
  if (line_.ends_with('\r')) line_.pop_back();
  return true;
}

std::vector<double> numbers_in(std::string_view line) {
  std::vector<double> numbers;
  for (const std::string_view cell : cells_of(line)) numbers.push_back(leading_number(cell));
  return numbers;
}

}  // namespace squall

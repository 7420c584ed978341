#include "io/output/monitor_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "io/folder/files.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

double leading_number(std::string_view text) {
  double value = NAN;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

// Rewrites the file with more columns.
void widen(const fs::path& path, const std::vector<std::string>& header, std::size_t added) {
  PendingFile pending(path);
  File file(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  std::string text = fmt::format("{}\n", fmt::join(header, ","));
  for (MonitorReader rows(path); rows.next();) {
    text += rows.line();
    for (std::size_t n = 0; n < added; ++n) text += ",nan";
    text += '\n';
    if (text.size() > (1 << 20)) file.write(std::exchange(text, {}));
  }
  file.write(text);
  file.close();
  pending.publish_durably();
}

}  // namespace

MonitorReader::MonitorReader(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
  if (!stream_ && std::filesystem::exists(path)) {
    throw std::runtime_error("cannot read " + path.string());
  }
  stream_.exceptions(std::ios::badbit);
  if (!next_line()) return;
  line_ = input::without_byte_order_mark(line_);
  if (!line_.starts_with("step,time,")) {
    throw InputError(path.string() +
                     " no longer begins with \"step,time,\", as if another program had saved it; "
                     "restore it, or move it away to begin a new one");
  }
  // Column names are made of letters, digits, '_' and '.', so nothing is ever quoted.
  for (const std::string_view name : input::split(line_, ",")) columns_.emplace_back(name);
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
  for (const std::string_view cell : input::split(line, ","))
    numbers.push_back(leading_number(cell));
  return numbers;
}

MonitorFile::MonitorFile(fs::path path, const std::vector<std::string>& columns,
                         std::int64_t last_step)
    : path_(std::move(path)) {
  if (last_step < 0) fs::remove(path_);
  MonitorReader rows(path_);
  std::vector<std::string> header = rows.columns();
  std::size_t kept_bytes = rows.bytes_read();
  std::string kept_line;
  while (rows.next()) {
    if (std::isnan(rows.step())) continue;
    if (rows.step() > static_cast<double>(last_step)) break;
    kept_bytes = rows.bytes_read();
    kept_line = rows.line();
  }
  if (!header.empty()) fs::resize_file(path_, kept_bytes);

  const std::size_t old_width = header.size();
  for (const std::string& column : columns) {
    places_.push_back(std::ranges::find(header, column) - header.begin());
    if (places_.back() == header.size()) header.push_back(column);
  }
  width_ = header.size();
  if (width_ > old_width) widen(path_, header, width_ - old_width);

  if (kept_line.empty()) return;
  std::vector<double> values = numbers_in(kept_line);
  values.resize(width_, no_value);
  for (const std::size_t place : places_) kept_row_.push_back(values[place]);
}

std::string MonitorFile::format(std::span<const double> values) const {
  std::vector<double> row(width_, no_value);
  for (std::size_t n = 0; n < places_.size(); ++n) {
    if (!std::isnan(values[n])) row[places_[n]] = values[n];  // never "-nan"
  }
  return fmt::format("{}\n", fmt::join(row, ","));
}

void MonitorFile::append(std::string_view lines) const {
  if (lines.empty()) return;
  File file(path_, O_WRONLY | O_APPEND);
  const std::uintmax_t size = fs::file_size(path_);
  try {
    file.write(lines);
    file.close();
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::resize_file(path_, size, ignored);
    throw;
  }
}

void MonitorFile::sync() const { sync_path(path_); }

}  // namespace squall

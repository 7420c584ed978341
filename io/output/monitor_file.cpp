#include "io/output/monitor_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <system_error>
#include <utility>

#include "io/folder/files.hpp"
#include "io/output/monitor_reader.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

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

// monitor.csv: one row of numbers for each monitored step.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

// Reads a row at a time, also while a run is adding to the file.
class MonitorReader {
 public:
  // A missing file has no columns. Throws InputError for one that a run could not continue.
  explicit MonitorReader(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::optional<std::size_t> place_of(std::string_view column) const;

  // Moves to the next row, if there is one. A last line with no end, as a kill may leave, is none.
  bool next();
  [[nodiscard]] const std::string& line() const { return line_; }
  [[nodiscard]] double step() const;
  // The bytes up to the end of the present row.
  [[nodiscard]] std::size_t bytes_read() const { return bytes_; }

 private:
  bool next_line();

  std::ifstream stream_;
  std::string line_;
  std::size_t bytes_ = 0;
  std::vector<std::string> columns_;
};

// The numbers of a row, with NaN for a cell that holds no number.
std::vector<double> numbers_in(std::string_view line);

class MonitorFile {
 public:
  // Keeps the rows up to `last_step`. Columns that the file lacks are added after its own, and
  // none is dropped: where a column has no value it reads nan.
  MonitorFile(std::filesystem::path path, const std::vector<std::string>& columns,
              std::int64_t last_step);

  // The last row kept, in the order of `columns`; empty if there is none.
  [[nodiscard]] const std::vector<double>& kept_row() const { return kept_row_; }

  // One line of text, for values in the order of `columns`.
  [[nodiscard]] std::string format(std::span<const double> values) const;
  // Adds all of the lines or none.
  void append(std::string_view lines) const;
  void sync() const;

 private:
  std::filesystem::path path_;
  std::vector<std::size_t> places_;  // of `columns` in the file
  std::size_t width_ = 0;
  std::vector<double> kept_row_;
};

}  // namespace squall

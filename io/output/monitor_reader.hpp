// Reads monitor.csv a row at a time, also while a run is adding to it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall {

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
  // Up to the end of the row.
  [[nodiscard]] std::size_t bytes_read() const { return bytes_; }

 private:
  bool next_line();

  std::ifstream stream_;
  std::string line_;
  std::size_t bytes_ = 0;
  std::vector<std::string> columns_;
};

// NaN for a cell that holds none.
std::vector<double> numbers_in(std::string_view line);

}  // namespace squall

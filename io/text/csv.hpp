// Rows of cells, as spreadsheets save and read them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/text.hpp"

namespace squall {

// Reads row by row, and trims the cells. A comma or space within brackets splits nothing.
class CsvReader {
 public:
  // A space as the separator stands for any run of spaces and tabs.
  CsvReader(std::string_view text, char separator, std::size_t max_columns = 100'000);

  // False at the end. Throws InputError for a row of too many columns.
  bool next();
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  // Where the row begins, counted from 1.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] char separator() const { return separator_; }
  void use_separator(char separator) { separator_ = separator; }

 private:
  std::string take_quoted();
  std::string_view take_bare();

  std::string_view rest_;
  char separator_;
  std::size_t max_columns_;
  std::vector<std::string> cells_;
  int line_ = 0;
  int lines_taken_ = 0;
};

// A line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_line(std::span<const std::string> cells);

using input::to_number;

}  // namespace squall

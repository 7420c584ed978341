#include "io/text/face_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text/table.hpp"
#include "io/text/text.hpp"
#include "solver/case/case.hpp"

namespace squall::input {

std::vector<double> parse_face_list(std::string_view text, const std::string& source) {
  const Table table = parse_number_table(text, source, max_cells_per_axis + 2);
  std::vector<double> faces;
  for (const Table::Row& row : table.rows) {
    std::size_t column = table.index_columns;
    while (column < row.cells.size() && row.cells[column].empty()) ++column;
    if (table.rows.size() > 1 && row.cells.size() > column + 1) {
      table.fail(row,
                 "has a decimal comma or a second column; give the faces in one column or in one "
                 "row, as 0.25");
    }
    do {
      const std::string cell = column < row.cells.size() ? row.cells[column] : "";
      const auto fail = [&](std::string_view problem) { table.fail(row.line, cell, problem); };
      if (cell.find(',') != std::string::npos) fail("has a decimal comma; write it as 0.25");
      const double face = table.number(row, column);
      if (faces.size() > max_cells_per_axis) {
        fail(fmt::format("is past the limit of {} cells an axis", max_cells_per_axis));
      }
      if (!faces.empty() && face <= faces.back()) {
        fail(fmt::format("follows {}, but faces must increase", faces.back()));
      }
      faces.push_back(face);
    } while (++column < row.cells.size());
  }
  return faces;
}

}  // namespace squall::input

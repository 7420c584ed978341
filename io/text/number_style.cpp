#include "io/text/number_style.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/text/table.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

std::string with_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

// The '.' or ',' of a number that has one; otherwise 0.
char mark_of(const std::string& cell) {
  const std::size_t at = cell.find_first_of(".,");
  const bool is_number = table_number(with_point(cell)).has_value();
  return is_number && at != std::string::npos ? cell[at] : '\0';
}

// Whether the mark of this number could separate thousands.
bool could_be_grouped(std::string_view number) {
  number = input::trim(number, "+-");
  const std::size_t at = number.find_first_of(".,");
  return at >= 1 && at <= 3 && number.front() != '0' && number.size() == at + 4 &&
         std::ranges::all_of(number.substr(at + 1), input::is_digit);
}

// A date such as 1/2/2027, or (5) for -5: as an expression, each would pass for another number.
bool is_in_disguise(std::string_view cell) {
  std::string shape;
  for (const char c : cell) {
    if (!input::is_digit(c)) {
      shape += c;
    } else if (!shape.ends_with('9')) {
      shape += '9';
    }
  }
  return shape == "9/9/9" || shape == "9-9-9" || shape == "(9)" || shape == "(9.9)";
}

template <class Action>
void for_each_cell(std::span<Variant> variants, const Action& action) {
  for (Variant& variant : variants) {
    for (auto& [key, cell] : variant.values) {
      if (key != "title") action(variant, cell);
    }
  }
}

}  // namespace

void use_decimal_points(std::span<Variant> variants, bool has_semicolons) {
  std::set<char> decimal_marks;
  for_each_cell(variants, [&](const Variant& /*variant*/, const std::string& cell) {
    if (mark_of(cell) != 0 && !could_be_grouped(cell)) decimal_marks.insert(mark_of(cell));
  });
  if (decimal_marks.empty() && !has_semicolons) decimal_marks.insert('.');

  for_each_cell(variants, [&](const Variant& variant, std::string& cell) {
    if (is_in_disguise(cell)) {
      throw InputError(
          fmt::format("{}: '{}' looks like a date or an accountant's negative; format the cell as "
                      "a plain number",
                      variant.place, input::excerpt(cell)));
    }
    if (const auto number = table_number(cell); number && cell.find_first_of("Dd") < cell.size()) {
      cell = fmt::format("{}", *number);  // TOML knows no Fortran exponent
      return;
    }
    const char mark = mark_of(cell);
    if (mark == 0) return;
    if (could_be_grouped(cell) && decimal_marks != std::set{mark}) {
      std::string whole = cell;
      std::erase(whole, mark);
      throw InputError(
          fmt::format("{}: the '{}' in {} could mark decimals or thousands; write {}0 or {}",
                      variant.place, mark, cell, cell, whole));
    }
    cell = with_point(cell);
  });
}

}  // namespace squall

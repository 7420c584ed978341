// What the fuzzers of sweeps share.
#pragma once

#include <algorithm>

#include "io/sweep/variant.hpp"
#include "io/text/csv.hpp"
#include "io/text/text.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace squall::fuzz {

// Whatever its values, a case gets a folder within the sweep's, and one row of its table.
inline void check_variant(const Variant& variant) {
  const std::string name = variant.directory();
  const auto is_harmless = [](char c) {
    return input::continues_name(c) || std::string_view(".+-=").find(c) != std::string_view::npos;
  };
  require(name.size() < 128 && std::ranges::all_of(name, is_harmless), "the name is harmless");
  require(name.find_first_not_of('.') != std::string::npos, "the name is of a new folder");

  std::vector<std::string> cells{name};
  for (const auto& [key, value] : variant.values) cells.push_back(plain_value(value));
  const std::string line = csv_line(cells);
  CsvReader reader(line, ',');
  require(reader.next() && reader.cells().size() == cells.size() && !reader.next(),
          "the row reads back with all its cells");
}

}  // namespace squall::fuzz

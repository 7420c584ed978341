// The file of --table: a column for each key and a row for each case.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/case/case_file.hpp"
#include "io/sweep/variant.hpp"
#include "io/text/text.hpp"

namespace squall {

// Both readers throw InputError with the line. A parameter of the case may head a column by its
// bare name.
std::vector<Variant> read_case_table(const std::filesystem::path& path, const CaseSource& base);
std::vector<Variant> parse_case_table(std::string_view text, const std::string& source,
                                      const input::Names& parameters);

}  // namespace squall

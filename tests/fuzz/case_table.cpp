// The input is the file of --table.
#include "io/sweep/case_table.hpp"

#include "tests/fuzz/variants.hpp"

void squall::fuzz::try_input(std::string_view input) {
  std::ranges::for_each(parse_case_table(input, "fuzz", {"Re", "N"}), check_variant);
}

// Each of the first lines of the input is a --vary.
#include "io/sweep/variant.hpp"

#include "tests/fuzz/variants.hpp"

void squall::fuzz::try_input(std::string_view input) {
  const std::vector<std::string_view> lines = input::split(input::trim(input), "\n");
  std::vector<std::string> lists(lines.begin(), lines.end());
  lists.resize(std::min<std::size_t>(lists.size(), 2));  // or the product would take all the time
  std::ranges::for_each(product_of(lists), check_variant);
}

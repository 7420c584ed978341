// The input is a span of wall time.
#include "io/text/duration.hpp"

#include "tests/fuzz/fuzzer.hpp"

void squall::fuzz::try_input(std::string_view input) {
  constexpr double longest_shown = 999'999.0 * 86400;
  const double seconds = parse_duration(input);
  const double again = never_refused([&] { return parse_duration(format_duration(seconds)); });
  require(again == seconds || seconds > longest_shown, "a duration reads back");
}

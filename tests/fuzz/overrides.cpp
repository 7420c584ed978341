// Each line of the input is a --set.
#include "io/text/text.hpp"
#include "tests/fuzz/cases.hpp"

void squall::fuzz::try_input(std::string_view input) {
  constexpr std::string_view text = R"(
    parameters.Re = 100
    mesh = { x = { range = [0, 2], cells = 6 }, y = { range = [0, 1], cells = 4 } }
    fluid.viscosity = "1/Re"
    boundary = { x = "periodic", y = "wall" }
    scalar.dye = { diffusivity = 0, boundary.y.value = 1 }
    time.end = 1)";
  if (may_name_a_file(input)) return;
  const std::vector<std::string_view> lines = input::split(input::trim(input), "\n");
  try_case(text, {lines.begin(), lines.end()});
}

// The input is a file of faces.
#include "io/text/table.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/fuzz/fuzzer.hpp"

void squall::fuzz::try_input(std::string_view input) {
  const std::vector<double> faces = parse_face_list(input, "fuzz");
  require(std::ranges::all_of(faces, [](double face) { return std::isfinite(face); }),
          "faces are finite");
  require(std::ranges::adjacent_find(faces, std::greater_equal{}) == faces.end(), "faces increase");
}

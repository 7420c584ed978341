// The input is an STL file, which is read, repaired and cut by some lines.
#include "io/geometry/stl.hpp"

#include <cmath>

#include "io/geometry/pose.hpp"
#include "tests/fuzz/fuzzer.hpp"

void squall::fuzz::try_input(std::string_view input) {
  const auto shape = place_surface(parse_stl(std::string(input), "fuzz"), {}, Mesh{});
  for (int axis = 0; axis < 3; ++axis) {
    for (const double at : {0.0, 0.25, 0.5}) {
      double last = -HUGE_VAL;
      for (const Chord& chord : shape->chords({axis, {at, at, at}, 1e-13})) {
        require(last <= chord.enter.at && chord.enter.at <= chord.leave.at, "chords are in order");
        last = chord.leave.at;
      }
    }
  }
}

// Tiny cases with a mesh, boundaries and features drawn at random, the same on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace squall {

struct Wishes {
  // Nothing enters or leaves: no walls, open faces, bodies, forcing or sources.
  bool is_isolated = false;
  bool has_noise = true;
  int least_cells = 1;  // along each axis
  // The axis along which each of the case's own three directions lies. A 2D case has the first two,
  // and heeds only their order.
  std::array<int, 3> axes{0, 1, 2};
  double scalar_offset = 0;  // added to all their values
};

// The text of a case file with no [time]. Its speeds are about 1.
std::string random_case(std::uint64_t seed, const Wishes& wishes = {});

}  // namespace squall

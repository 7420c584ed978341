// Facts of a case, in words for its user.
#pragma once

#include <string>

#include "solver/case/case.hpp"

namespace squall {

// Such as "128 x 128 = 16384 cells, double precision".
std::string describe_size(const Case& setup);

// Such as "3 slabs along y, of 42 or 43 planes". Throws InputError if there are too many.
std::string describe_split(const Case& setup, int ranks);

// Such as "implicit along x and y".
std::string describe_diffusion(const Case& setup);

// Such as "4.29 GB".
std::string describe_bytes(double bytes);

}  // namespace squall

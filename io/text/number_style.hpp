// Numbers as a spreadsheet writes them in its own language, or as Fortran does.
#pragma once

#include <span>

#include "io/sweep/variant.hpp"

namespace squall {

// Turns 0,25 into 0.25. Throws InputError for a cell that could be two different numbers, such as
// 1,000, unless the other cells settle it. Semicolons between the cells cast doubt on 1.000 too.
void use_decimal_points(std::span<Variant> variants, bool has_semicolons);

}  // namespace squall

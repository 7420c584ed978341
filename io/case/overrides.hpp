// The KEY=VALUE of --set.
#pragma once

#include <string_view>

#include "io/case/setting.hpp"

namespace squall::input {

// A tree that holds only this value. `rank` counts the overrides from 1. Throws InputError.
Setting parse_override(std::string_view assignment, int rank);

// Puts what `patch` holds in place of what `table` holds.
void apply_override(Setting& table, const Setting& patch);

}  // namespace squall::input

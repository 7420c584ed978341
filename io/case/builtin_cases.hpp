// The cases of configs/, embedded in the program.
#pragma once

#include <span>
#include <string_view>

namespace squall {

struct BuiltinCase {
  std::string_view name;
  std::string_view text;
};

// Sorted by name.
std::span<const BuiltinCase> builtin_cases();

// Throws InputError, with the nearest name, if there is none of that name.
const BuiltinCase& builtin_case(std::string_view name);

}  // namespace squall

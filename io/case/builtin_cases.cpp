#include "io/case/builtin_cases.hpp"

#include <fmt/core.h>

#include <array>

#include "io/text/suggestion.hpp"
#include "solver/errors.hpp"

namespace squall {

std::span<const BuiltinCase> builtin_cases() {
  static constexpr auto cases = std::to_array<BuiltinCase>({
#include "embedded_cases.inc"  // written by cmake/EmbedCases.cmake
  });
  return cases;
}

const BuiltinCase& builtin_case(std::string_view name) {
  input::Names names;
  for (const BuiltinCase& candidate : builtin_cases()) {
    if (candidate.name == name) return candidate;
    names.push_back(candidate.name);
  }
  throw InputError(
      fmt::format("there is no built-in case '{}'; {}", name, input::suggestion(name, names)));
}

}  // namespace squall

// Turns the text of an expression into a postfix program.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "solver/case/expression.hpp"

namespace squall::input {

using Constants = std::map<std::string, double, std::less<>>;
// The place of each variable in the array that the expression will be given.
using VariableNames = std::map<std::string, int, std::less<>>;

// Every part that reads no variable is folded into one finite constant. Throws InputError, showing
// the place in the text.
Expression parse_expression(std::string_view text, const Constants& constants = {},
                            const VariableNames& variables = {});

}  // namespace squall::input

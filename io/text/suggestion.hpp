// What to tell a user who wrote a name that does not exist.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall::input {

using Names = std::vector<std::string_view>;

// The name of which `word` is most likely a misspelling or an abbreviation, if any is near enough.
std::optional<std::string_view> nearest_name(std::string_view word, const Names& names);

// A clause to end a message with: "did you mean 'cells'?", or else "choose from range, cells".
std::string suggestion(std::string_view word, const Names& names);

}  // namespace squall::input

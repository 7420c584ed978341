// TOML text to settings. The TOML library is seen nowhere else.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/case/setting.hpp"

namespace squall::input {

// `source` names the text in messages. Throws InputError.
Setting parse_toml(std::string_view text, const std::string& source);

// One value, to stand at `key`; none if the text is not a TOML value.
std::optional<Setting> parse_toml_value(std::string_view text, const std::string& key,
                                        const Origin& origin);

}  // namespace squall::input

// TOML text to settings and back. Numbers read back exactly. Only toml.cpp sees the TOML library.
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

std::string toml_value(const Setting& setting);

// The tables of `root` become [sections], and the tables within those are written inline.
// Those named in `with_parts` get a [section.NAME] for each of their tables.
std::string toml_document(const Setting& root, const Names& with_parts);

}  // namespace squall::input

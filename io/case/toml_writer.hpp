// Settings to TOML text, laid out as a person would write a case. Numbers read back exactly.
#pragma once

#include <string>

#include "io/case/setting.hpp"

namespace squall::input {

std::string toml_value(const Setting& setting);

// The tables of `root` become [sections], and the tables within those are written inline.
// Those named in `with_parts` get a [section.NAME] for each of their tables.
std::string toml_document(const Setting& root, const Names& with_parts);

}  // namespace squall::input

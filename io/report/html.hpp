// The pieces of a page. Arguments are plain text, and are escaped, unless their type is Html.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/text.hpp"

namespace squall::report {

using input::escaped;

using Html = std::string;
using Row = std::vector<std::string>;

Html element(std::string_view tag, std::string_view text, std::string_view style = {});

Html section(std::string_view heading, const Html& content);
// Labels, each with its value below it.
Html facts(std::span<const std::pair<std::string, std::string>> list);
// Numbers are rounded to six digits from `first_rounded` on.
Html table(const Row& header, std::span<const Row> rows, std::size_t first_rounded);
Html figure(std::string_view title, const Html& drawing, std::string_view note = {});
// Figures side by side, wrapped to the window.
Html gallery(const Html& figures);

// A whole document that loads nothing and runs nothing.
Html page(std::string_view title, const Html& body);

}  // namespace squall::report

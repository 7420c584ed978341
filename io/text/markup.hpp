// Text that stays text in XML and HTML.
#pragma once

#include <string>
#include <string_view>

namespace squall {

inline std::string escaped(std::string_view text) {
  constexpr std::string_view special = R"(&<>"')";
  std::string markup;
  for (const char c : text) {
    if (special.find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup.append("&#").append(std::to_string(int{c})).append(";");
    }
  }
  return markup;
}

}  // namespace squall

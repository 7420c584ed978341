// Formats that Squall does not read, known by how their files begin, for the message that says so.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace squall {

// Such as "is a STEP file; export it as STL", where `wanted` is "STL". Ask only about a file that
// could not be read, since the title of a binary STL file may begin with anything.
std::optional<std::string> foreign_format_advice(std::string_view content, std::string_view wanted);

}  // namespace squall

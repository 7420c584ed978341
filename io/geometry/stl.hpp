// STL files, binary or text.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

inline constexpr std::size_t max_stl_triangles = 10'000'000;
inline constexpr std::size_t max_stl_bytes = std::size_t{3} << 30;

// The file's bytes. Throws InputError if it cannot be read or is too large.
std::string read_stl_file(const std::filesystem::path& path);

// Three corners for each triangle, of all the file's solids. Throws InputError, with `name` in the
// message, unless the file is whole.
std::vector<Point> parse_stl(std::string_view content, const std::string& name);

}  // namespace squall

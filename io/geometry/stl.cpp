// Assimp parses the file, but takes a cut-off one for a smaller body; the checks here refuse that.
#include "io/geometry/stl.hpp"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <span>
#include <string_view>

#include "io/text/file_format.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

constexpr std::size_t title_bytes = 80;
constexpr std::size_t header_bytes = title_bytes + 4;
constexpr std::size_t triangle_bytes = 50;
constexpr std::size_t telling_bytes = 1024;  // enough to tell binary from text
constexpr std::size_t most_credible_triangles = std::size_t{1} << 28;  // they would fill 13 GB

// The word "solid" proves nothing, since binary files begin with it too. But their count of
// triangles is below 2^24, and so ends in a zero byte, which text has none of.
bool is_binary(std::string_view content) {
  return content.substr(0, telling_bytes).find('\0') != std::string_view::npos;
}

// Of a binary file.
std::size_t count_in_header(std::string_view content) {
  if (content.size() < header_bytes) throw InputError("is cut off within its header");
  std::size_t count = 0;
  for (std::size_t n = header_bytes; n > title_bytes; --n) {
    count = 256 * count + static_cast<unsigned char>(content[n - 1]);
  }
  if (count > most_credible_triangles) throw InputError("is no STL file, text or binary");
  return count;
}

void refuse_too_many(std::size_t count) {
  if (count <= max_stl_triangles) return;
  throw InputError(fmt::format("has {} triangles, past the limit of {}; export it more coarsely",
                               count, max_stl_triangles));
}

// Calls `action`, and puts the file's name before an InputError from it. A file that begins as one
// of another format does is named for that, whichever check it failed.
template <class Action>
auto naming(const std::string& name, std::string_view content, const Action& action) {
  const std::optional<std::string> advice = foreign_format_advice(content, "STL");
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", name, advice.value_or(error.what())));
  }
}

// These two leave the content as Assimp wants it, and give the number of triangles in it.

std::size_t prepare_binary(std::string& content) {
  if (content.starts_with("\xFF\xFEs") || content.starts_with("\xFF\xFES")) {
    throw InputError("is text in UTF-16; save it as UTF-8");
  }
  const std::size_t count = count_in_header(content);
  const std::size_t held = (content.size() - header_bytes) / triangle_bytes;
  if (held != count) {
    throw InputError(
        fmt::format("is {} or is no STL file: its header counts {} triangles, but it holds {}",
                    held < count ? "cut off" : "damaged", count, held));
  }
  content.resize(header_bytes + count * triangle_bytes);
  std::fill_n(content.begin(), title_bytes, ' ');
  return count;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Some programs write the decimal comma of their locale.
bool is_number(std::string_view field) {
  std::string plain(field.substr(field.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  return input::to_number(plain).has_value();
}

// Assimp skips what it does not know, so a fourth number or a letter for a digit would pass unseen.
bool holds_three_numbers(std::string_view text) {
  for (int count = 0; count < 3; ++count) {
    const auto* const start = std::ranges::find_if_not(text, is_blank);
    const auto* const end = std::find_if(start, text.end(), is_blank);
    if (start == text.begin() || !is_number({start, end})) return false;
    text = {end, text.end()};
  }
  return text.empty();
}

// Gathers the corners of all solids into one with no name, from lines in lower case.
class Facets {
 public:
  void add_line(std::string_view line, std::size_t number) {
    const auto fail = [&](std::string_view problem) {
      throw InputError(fmt::format("is damaged at line {}: {}", number, problem));
    };
    const bool ends_solid = line.starts_with("endsolid") || line.starts_with("end solid");
    if (line.starts_with("solid")) {
      if (is_in_solid_) fail("a solid begins before the last one has ended");
      is_in_solid_ = true;
    } else if (ends_solid || line.starts_with("facet")) {
      if (!is_in_solid_) fail("'solid' must come first");
      if (corners_ != 3) fail(fmt::format("the facet before has {} corners", corners_));
      is_in_solid_ = !ends_solid;
      if (!ends_solid) begin_facet();
    } else if (line.starts_with("vertex")) {
      if (!holds_three_numbers(line.substr(6))) fail("a vertex needs three numbers");
      if (++corners_ > 3) fail("this vertex belongs to no triangle");
      text_.append(line).push_back('\n');
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  std::string text() && { return std::move(text_.append("endsolid\n")); }

 private:
  void begin_facet() {
    text_ += "facet normal 0 0 0\n";
    corners_ = 0;
    ++count_;
  }

  std::string text_ = "solid\n";
  std::size_t count_ = 0;
  int corners_ = 3;
  bool is_in_solid_ = false;
};

std::string_view last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\r\n\x1A") + 1);
  return text.substr(text.find_last_of("\r\n") + 1);
}

bool has_solid(std::string_view text) {
  while (!text.empty()) {
    if (input::trim(input::take_line(text)).starts_with("solid")) return true;
  }
  return false;
}

std::size_t prepare_text(std::string& content) {
  content = input::lower_case(input::without_byte_order_mark(content));
  if (!has_solid(content)) throw InputError("is no STL file: no line begins with 'solid'");
  const std::string_view last = last_line(content);
  if (last.find("endsolid") == std::string::npos && last.find("end solid") == std::string::npos) {
    throw InputError("is cut off: its last line is not 'endsolid'");
  }
  Facets facets;
  std::size_t number = 0;
  for (std::string_view rest = content; !rest.empty();) {
    facets.add_line(input::trim(input::take_line(rest)), ++number);
  }
  const std::size_t count = facets.count();
  content = std::move(facets).text();
  return count;
}

std::vector<Point> read_corners(std::string content) {
  if (content.empty()) throw InputError("is empty");
  const std::size_t count = is_binary(content) ? prepare_binary(content) : prepare_text(content);
  if (count == 0) throw InputError("holds no triangles");
  refuse_too_many(count);
  Assimp::Importer importer;
  const aiScene* scene = importer.ReadFileFromMemory(content.data(), content.size(), 0, "stl");
  if (scene == nullptr) throw InputError(fmt::format("is damaged: {}", importer.GetErrorString()));

  std::vector<Point> corners;
  corners.reserve(3 * count);
  for (const aiMesh* mesh : std::span(scene->mMeshes, scene->mNumMeshes)) {
    for (const aiVector3D& at : std::span(mesh->mVertices, mesh->mNumVertices)) {
      if (!std::isfinite(at.x) || !std::isfinite(at.y) || !std::isfinite(at.z)) {
        throw InputError(fmt::format("is damaged: triangle {} has a corner at [{}, {}, {}]",
                                     corners.size() / 3 + 1, at.x, at.y, at.z));
      }
      corners.push_back({at.x, at.y, at.z});
    }
  }
  if (corners.size() != 3 * count) {
    throw InputError(
        fmt::format("is damaged: its {} facets have {} corners", count, corners.size()));
  }
  return corners;
}

}  // namespace

std::string read_stl_file(const std::filesystem::path& path) {
  // A binary file with too many triangles is refused before its gigabytes are read.
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  if (!no_size && size > header_bytes + max_stl_triangles * triangle_bytes) {
    std::string head(telling_bytes, ' ');
    std::ifstream(path, std::ios::binary).read(head.data(), telling_bytes);
    if (is_binary(head))
      naming(path.string(), head, [&] { refuse_too_many(count_in_header(head)); });
  }
  return input::read_file(path, max_stl_bytes);
}

std::vector<Point> parse_stl(const std::string& content, const std::string& name) {
  return naming(name, content, [&] { return read_corners(content); });
}

}  // namespace squall

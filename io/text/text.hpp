// Small operations on text that the readers share. None depends on the locale.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace squall::input {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool starts_name(char c) { return is_letter(c) || c == '_'; }
constexpr bool continues_name(char c) { return starts_name(c) || is_digit(c); }
// Whether the byte is a later one of a UTF-8 character.
constexpr bool continues_character(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

inline constexpr std::string_view white_space = " \t\r\n";

std::string_view trim(std::string_view text, std::string_view characters = white_space);
std::string lower_case(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
// Takes the next line off the text, whichever way it ends.
std::string_view take_line(std::string_view& text);

// None unless all of the text is a number.
std::optional<double> to_number(std::string_view text);
// Whether the cell is an error such as #REF! or #N/A: a lost value, and no comment.
bool is_spreadsheet_error(std::string_view cell);

// The pieces between any of the `separators`, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
// The pieces between those commas that stand outside brackets and quotes.
std::vector<std::string_view> split_at_outer_commas(std::string_view text);

// The user's text made fit for a message: one line, cut off after about `length` bytes.
std::string excerpt(std::string_view text, std::size_t length = 80);
// What to tell a user whose text has a character that only looks like a plain one, such as a
// no-break space.
std::optional<std::string> look_alike_advice(std::string_view text);

// Throws InputError if the file cannot be read or is larger than `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);
// As read_file(), and also throws if the file is not text.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

using Names = std::vector<std::string_view>;

// The `name` of each item.
Names names_of(const auto& items) {
  Names names;
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

// The name of which `word` is most likely a misspelling or an abbreviation, if any is near enough.
std::optional<std::string_view> nearest_name(std::string_view word, const Names& names);

// A clause to end a message with: "did you mean 'cells'?", or else "choose from range, cells".
std::string suggestion(std::string_view word, const Names& names);

// Text that stays text in XML and HTML.
std::string escaped(std::string_view text);

}  // namespace squall::input

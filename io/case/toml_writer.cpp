#include "io/case/toml_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace squall::input {
namespace {

std::string quoted_string(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') escaped += '\\';
    if ((code < ' ' && c != '\n') || code == 0x7F) {
      escaped += fmt::format("\\u{:04X}", code);
    } else {
      escaped += c;
    }
  }
  if (text.find('\n') != std::string_view::npos) return "\"\"\"\n" + escaped + R"(""")";
  return '"' + escaped + '"';
}

std::string real_number(double value) {
  const std::string shortest = fmt::to_string(value);
  const bool looks_whole = shortest.find_first_of(".en") == std::string::npos;
  return looks_whole ? shortest + ".0" : shortest;
}

std::string bracketed_list(const Setting& setting) {
  constexpr std::size_t max_line = 80;
  std::vector<std::string> values;
  for (const Setting& item : setting.items) values.push_back(toml_value(item));
  const std::string line = fmt::format("[{}]", fmt::join(values, ", "));
  return line.size() <= max_line ? line : fmt::format("[\n  {},\n]", fmt::join(values, ",\n  "));
}

std::string assignment(const Setting& entry) { return entry.name + " = " + toml_value(entry); }

std::vector<std::string> assignments(const Setting& table) {
  std::vector<std::string> result;
  for (const Setting& entry : table.items) {
    if (entry.type != Setting::Type::absent) result.push_back(assignment(entry));
  }
  return result;
}

std::string section(const std::string& heading, const Setting& table) {
  const std::vector<std::string> lines = assignments(table);
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}\n", heading, fmt::join(lines, "\n"));
}

}  // namespace

std::string toml_value(const Setting& setting) {
  using enum Setting::Type;
  switch (setting.type) {
    case absent:
      return "none";
    case boolean:
      return setting.text;
    case integer:
      return fmt::to_string(setting.integer);
    case real:
      return real_number(setting.real);
    case string:
      return quoted_string(setting.text);
    case list:
      return bracketed_list(setting);
    default:
      return fmt::format("{{ {} }}", fmt::join(assignments(setting), ", "));
  }
}

std::string toml_document(const Setting& root, const Names& with_parts) {
  std::string head;
  std::string sections;
  for (const Setting& entry : root.items) {
    if (entry.type != Setting::Type::table) {
      if (entry.type != Setting::Type::absent) head += assignment(entry) + '\n';
    } else if (std::ranges::count(with_parts, entry.name) > 0) {
      for (const Setting& part : entry.items) sections += section(entry.key_of(part.name), part);
    } else {
      sections += section(entry.name, entry);
    }
  }
  return head + sections;
}

}  // namespace squall::input

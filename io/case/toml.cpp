#include "io/case/toml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace squall::input {
namespace {

// The library recurses once for each part of a dotted key, with no limit of its own.
void refuse_endless_keys(std::string_view text, const std::string& source) {
  constexpr int max_dots = 1000;
  int dots = 0;
  for (const char c : text) {
    if (std::string_view("\n,=+*/(").find(c) != std::string_view::npos) dots = 0;
    if (c == '.' && ++dots > max_dots) {
      throw InputError(fmt::format("{}: a key is nested more deeply than the limit of {}", source,
                                   max_setting_depth));
    }
  }
}

Setting scalar(const toml::node& node) {
  if (const auto* value = node.as_integer()) return Setting::of_integer(value->get());
  if (const auto* value = node.as_floating_point()) return Setting::of_real(value->get());
  if (const auto* value = node.as_string()) return Setting::of_string(value->get());
  // TOML takes 00:30:00 without quotes for a time of day; to us, times and dates are text.
  std::ostringstream text;
  text << toml::node_view(node);
  Setting setting = Setting::of_string(text.str());
  if (node.is_boolean()) setting.type = Setting::Type::boolean;
  return setting;
}

// The library sorts keys by name.
std::vector<std::pair<std::string_view, const toml::node*>> in_written_order(
    const toml::table& table) {
  std::vector<std::pair<std::string_view, const toml::node*>> entries;
  for (const auto& [name, node] : table) entries.emplace_back(name.str(), &node);
  std::ranges::sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

Setting convert(const toml::node& node, const std::string& key, const Origin& source, int depth) {
  Setting setting = node.is_value() ? scalar(node) : Setting{};
  setting.key = excerpt(key, 200);
  setting.origin = source;
  if (source.rank == 0 && depth > 0) {
    setting.origin.place += fmt::format(":{}", node.source().begin.line);
  }
  if (depth > max_setting_depth) {
    setting.fail(fmt::format("nested more deeply than the limit of {}", max_setting_depth));
  }
  if (const auto* list = node.as_array()) {
    setting.type = Setting::Type::list;
    for (const toml::node& item : *list) {
      setting.items.push_back(convert(item, setting.key, source, depth + 1));
    }
  } else if (const auto* table = node.as_table()) {
    if (table->size() > max_keys_per_table) {
      setting.fail(fmt::format("more keys than the limit of {}", max_keys_per_table));
    }
    for (const auto& [name, item] : in_written_order(*table)) {
      setting.items.push_back(convert(*item, setting.key_of(name), source, depth + 1));
      setting.items.back().name = name;
    }
  }
  return setting;
}

std::string advice(std::string_view problem, std::string_view line) {
  if (problem.find("redefine") != std::string_view::npos) {
    return "Give each key and each [section] once.";
  }
  if (line.find('\\', line.find('"')) != std::string_view::npos) {
    return R"(Within double quotes a \ begins an escape. Write paths with /, and other text that )"
           R"(has a \ in 'single quotes'.)";
  }
  if (const auto look_alike = look_alike_advice(line)) return "Here " + *look_alike;
  return "Write words and expressions in straight quotes (\"wall\", \"1/Re\"), numbers as 0.5 or "
         "1e-3, true and false in lower case, paths with /, and each { table } on one line.";
}

std::string describe(const toml::parse_error& error, std::string_view text) {
  const std::string_view problem = error.description();
  if (problem.find("utf-8") != std::string_view::npos) {
    return "the text near here is not UTF-8; save the file as UTF-8";
  }
  const std::vector<std::string_view> lines = split(text, "\n");
  if (lines.size() == 1 && text.find('\r') != std::string_view::npos) {
    return "its lines end in carriage returns alone; save it with Unix or Windows line endings";
  }
  const std::string_view line =
      trim(lines[std::clamp<std::size_t>(error.source().begin.line, 1, lines.size()) - 1]);
  return fmt::format("{}\n    {}\n{}", excerpt(problem, 200), excerpt(line), advice(problem, line));
}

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

Setting parse_toml(std::string_view text, const std::string& source) {
  refuse_endless_keys(text, source);
  try {
    return convert(toml::parse(text), "", {source}, 0);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: {}", source, error.source().begin.line, describe(error, text)));
  }
}

std::optional<Setting> parse_toml_value(std::string_view text, const std::string& key,
                                        const Origin& origin) {
  refuse_endless_keys(text, origin.place);
  try {
    const toml::table table = toml::parse(fmt::format("value = {}", text));
    if (table.size() != 1) return std::nullopt;
    return convert(table.at("value"), key, origin, 1);
  } catch (const toml::parse_error&) {
    return std::nullopt;
  }
}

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
  std::string tables;
  for (const Setting& entry : root.items) {
    if (entry.type != Setting::Type::table) {
      if (entry.type != Setting::Type::absent) head += assignment(entry) + '\n';
    } else if (std::ranges::count(with_parts, entry.name) > 0) {
      for (const Setting& part : entry.items) tables += section(entry.key_of(part.name), part);
    } else {
      tables += section(entry.name, entry);
    }
  }
  return head + tables;
}

}  // namespace squall::input

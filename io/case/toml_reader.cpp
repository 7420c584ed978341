#include "io/case/toml_reader.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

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

}  // namespace squall::input

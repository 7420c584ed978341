#include "io/case/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/case/toml.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace squall::input {
namespace {

void parse_value(Setting& setting, std::string_view text, int depth);

// Reads KEY=VALUE into `root`, with a table for each part of the key but the last.
void parse_assignment(Setting& root, std::string_view assignment, int depth) {
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string_view> names = split(assignment.substr(0, equals), ".");
  const auto is_blank = [](std::string_view name) { return trim(name).empty(); };
  if (equals == std::string_view::npos || std::ranges::any_of(names, is_blank)) {
    throw InputError(root.origin.place + ": expected KEY=VALUE, such as mesh.x.cells=256");
  }
  Setting* setting = &root;
  for (const std::string_view name : names) {
    setting = &setting->with_default(trim(name), {});
    setting->is_patch = true;
    if (++depth > max_setting_depth) break;
  }
  setting->is_patch = false;
  parse_value(*setting, trim(assignment.substr(equals + 1)), depth);
}

// A list or table with bare words in it, such as [sin(x),0]: the shell takes quotes away.
void parse_bare_items(Setting& setting, std::string_view text, int depth) {
  const bool is_list = text.front() == '[';
  const char closing = is_list ? ']' : '}';
  if (text.back() != closing) {
    setting.fail(
        fmt::format("expected '{}' at the end; quote the argument if it has spaces", closing));
  }
  setting.type = is_list ? Setting::Type::list : Setting::Type::table;
  for (const std::string_view piece : split_at_outer_commas(text.substr(1, text.size() - 2))) {
    if (is_list) {
      Setting& item = setting.items.emplace_back();
      item.key = setting.key;
      item.origin = setting.origin;
      parse_value(item, trim(piece), depth + 1);
    } else {
      parse_assignment(setting, piece, depth);
    }
  }
}

// Fills in a setting that has only its name, key and origin.
void parse_value(Setting& setting, std::string_view text, int depth) {
  if (depth > max_setting_depth) {
    setting.fail(fmt::format("nested more deeply than the limit of {}", max_setting_depth));
  }
  if (text.empty()) setting.fail("a value is missing; to take a key away, write KEY=none");
  if (text == "none") {
    setting.type = Setting::Type::absent;
    return;
  }
  std::optional<Setting> value = parse_toml_value(text, setting.key, setting.origin);
  if (!value && (text.front() == '[' || text.front() == '{')) {
    parse_bare_items(setting, text, depth);
    return;
  }
  // A bare word. It goes through TOML too, so that case.toml is sure to hold it.
  if (!value) {
    value = parse_toml_value(toml_value(Setting::of_string(text)), setting.key, setting.origin);
  }
  if (!value) setting.fail("the value is not UTF-8 text");
  if (value->type == Setting::Type::integer || value->type == Setting::Type::real) {
    value->text = text;
  }
  value->name = setting.name;
  setting = std::move(*value);
}

}  // namespace

Setting parse_override(std::string_view assignment, int rank) {
  Setting root;
  root.origin = {"--set " + excerpt(assignment), rank};
  if (assignment.size() > max_case_bytes) {
    throw InputError(fmt::format("{}: longer than the limit of {} MiB", root.origin.place,
                                 max_case_bytes >> 20U));
  }
  parse_assignment(root, assignment, 0);
  return root;
}

void apply_override(Setting& table, const Setting& patch) {
  for (const Setting& change : patch.items) {
    Setting* old = table.find(change.name);
    if (old == nullptr || !change.is_patch) {
      table.put(change);
    } else if (old->type == Setting::Type::table) {
      apply_override(*old, change);
    } else {
      change.fail(fmt::format("this is {}, which has no keys; set it as a whole",
                              excerpt(toml_value(*old))));
    }
  }
}

}  // namespace squall::input

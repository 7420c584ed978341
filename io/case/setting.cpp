#include "io/case/setting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "io/case/toml.hpp"
#include "io/text/text.hpp"

namespace squall::input {

Setting Setting::of_integer(std::int64_t value) {
  Setting setting;
  setting.type = Type::integer;
  setting.integer = value;
  return setting;
}

Setting Setting::of_real(double value) {
  Setting setting;
  setting.type = Type::real;
  setting.real = value;
  return setting;
}

Setting Setting::of_string(std::string_view value) {
  Setting setting;
  setting.type = Type::string;
  setting.text = value;
  return setting;
}

Setting Setting::of_list(const std::vector<Setting>& values) {
  Setting setting;
  setting.type = Type::list;
  setting.items.assign(values.begin(), values.end());
  return setting;
}

void Setting::fail(std::string_view problem) const {
  const std::string subject = key.empty() ? "" : excerpt(key) + ": ";
  throw InputError(fmt::format("{}: {}{}", origin.place, subject, problem));
}

void Setting::fail_expecting(std::string_view what) const {
  fail(fmt::format("expected {}, not {}", what, excerpt(toml_value(*this))));
}

std::size_t Setting::choice(const Names& options) const {
  if (type != Type::string) fail_expecting(fmt::format("a word such as \"{}\"", options.front()));
  auto found = std::ranges::find(options, trim(text));
  if (found == options.end()) found = std::ranges::find(options, lower_case(trim(text)));
  if (found == options.end()) {
    fail(fmt::format("unknown value '{}'; {}", excerpt(text),
                     look_alike_advice(text).value_or(suggestion(text, options))));
  }
  resolved = *found;
  return found - options.begin();
}

bool Setting::flag() const {
  const std::string word = lower_case(trim(text));
  if (word != "true" && word != "false") fail_expecting("true or false");
  resolved = word;
  return word == "true";
}

const std::string& Setting::string() const {
  constexpr std::string_view escaped = "\b\t\n\f\r";
  constexpr std::string_view escape_letters = "btnfr";
  if (type != Type::string && (origin.rank == 0 || text.empty())) fail_expecting("text in quotes");
  // All text but the title is a path, and one from Windows has no / in it.
  const std::size_t escape = text.find_first_of(escaped);
  if (escape != std::string::npos && key != "title" && text.find('/') == std::string::npos) {
    fail(fmt::format(R"(within double quotes \{} is an escape; write paths with /, not \)",
                     escape_letters[escaped.find(text[escape])]));
  }
  return text;
}

void Setting::check_choice(std::string_view entry, const Names& options) {
  if (const Setting* found = find(entry)) std::ignore = found->choice(options);
}

void Setting::allow_only(const Names& keys) const {
  if (type != Type::table) fail_expecting(fmt::format("a table, {{ {} = ... }}", keys.front()));
  for (const Setting& item : items) {
    if (std::ranges::find(keys, item.name) == keys.end()) {
      item.fail("unknown key; " + suggestion(item.name, keys));
    }
  }
}

std::vector<Setting*> Setting::entries() {
  if (type != Type::table) fail_expecting("a table");
  std::vector<Setting*> present;
  for (Setting& item : items) {
    if (item.type != Type::absent) present.push_back(&item);
  }
  return present;
}

Setting* Setting::find(std::string_view entry) {
  const auto found = std::ranges::find(items, entry, &Setting::name);
  return found == items.end() || found->type == Type::absent ? nullptr : &*found;
}

Setting* Setting::latest(const Names& keys) {
  Setting* latest = nullptr;
  for (const std::string_view entry : keys) {
    Setting* found = find(entry);
    if (found != nullptr && (latest == nullptr || found->origin.rank > latest->origin.rank)) {
      latest = found;
    }
  }
  return latest;
}

Setting& Setting::require(std::string_view entry, std::string_view example) {
  if (Setting* found = find(entry)) return *found;
  throw InputError(fmt::format("{}: {}: missing; add it, as in {} = {}", origin.place,
                               key_of(entry), entry, example));
}

Setting& Setting::with_default(std::string_view entry, Setting value) {
  if (Setting* found = find(entry)) return *found;
  value.name = entry;
  value.key = key_of(entry);
  value.origin = origin;
  return put(std::move(value));
}

Setting& Setting::put(Setting entry) {
  const auto found = std::ranges::find(items, entry.name, &Setting::name);
  Setting& place = found == items.end() ? items.emplace_back() : *found;
  place = std::move(entry);
  return place;
}

void Setting::rule_out(const Names& keys, const Setting& choice, std::string_view reason) {
  for (const std::string_view entry : keys) {
    Setting* found = find(entry);
    if (found == nullptr) continue;
    if (found->origin.rank >= choice.origin.rank) found->fail(reason);
    found->type = Type::absent;
  }
}

std::string Setting::key_of(std::string_view entry) const {
  return key.empty() ? std::string(entry) : fmt::format("{}.{}", key, entry);
}

}  // namespace squall::input

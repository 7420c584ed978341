#include "io/sweep/variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "io/case/toml.hpp"
#include "io/restart/checksum.hpp"
#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {
namespace {

constexpr std::size_t longest_name = 100;

bool is_harmless(char c) { return input::continues_name(c) || c == '.' || c == '+' || c == '-'; }

// Each run of other characters becomes one '_'.
std::string harmless(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (is_harmless(c)) {
      result += c;
    } else if (!result.ends_with('_')) {
      result += '_';
    }
  }
  return std::string(input::trim(result, "_"));
}

std::string_view short_key(std::string_view key) {
  constexpr std::string_view usual = "parameters.";
  return key.starts_with(usual) ? key.substr(usual.size()) : key;
}

}  // namespace

std::vector<std::string> Variant::overrides() const {
  std::vector<std::string> assignments;
  assignments.reserve(values.size());
  for (const auto& [key, value] : values) assignments.push_back(fmt::format("{}={}", key, value));
  return assignments;
}

std::string Variant::directory() const {
  std::string exact;
  std::string name;
  for (const auto& [key, value] : std::map(values.begin(), values.end())) {
    const char* joint = name.empty() ? "" : "_";
    const std::string plain = plain_value(value);
    exact += fmt::format("{}{}={}", joint, short_key(key), plain);
    name += fmt::format("{}{}={}", joint, harmless(short_key(key)), harmless(plain));
  }
  if (name == exact && name.size() <= longest_name) return name;
  // What the name has lost, a checksum stands for.
  return fmt::format("{}_{:012x}", name.substr(0, longest_name), checksum(exact) >> 16U);
}

std::string plain_value(const std::string& value) {
  using Type = input::Setting::Type;
  const auto setting = input::parse_toml_value(value, "", {});
  if (setting && setting->type == Type::integer) return std::to_string(setting->integer);
  if (setting && setting->type == Type::real) return fmt::format("{}", setting->real);
  return setting && setting->type == Type::string ? setting->text : value;
}

void refuse_large_sweep(const std::string& source, std::size_t cases, std::size_t keys,
                        std::size_t bytes) {
  const auto fail = [&](std::string_view what, std::size_t limit) {
    throw InputError(
        fmt::format("{}: the sweep has more {} than the limit of {}", source, what, limit));
  };
  if (cases > max_sweep_cases) fail("cases", max_sweep_cases);
  if (keys > max_sweep_keys) fail("keys", max_sweep_keys);
  if (bytes > max_sweep_bytes) fail("MiB of keys and values", max_sweep_bytes >> 20U);
}

void refuse_repeats(std::span<const Variant> variants) {
  std::set<std::string_view> keys;
  for (const auto& [key, value] : variants.front().values) {
    if (keys.insert(key).second) continue;
    throw InputError(input::excerpt(key) + " is varied twice; give all its values in one place");
  }
  std::map<std::string, const Variant*> seen;
  for (const Variant& variant : variants) {
    const auto [first, is_new] = seen.emplace(variant.directory(), &variant);
    if (is_new) continue;
    const std::string where = variant.place.empty()
                                  ? "--vary"
                                  : fmt::format("{} and {}", first->second->place, variant.place);
    throw InputError(
        fmt::format("{}: the case {} is given twice; take one away", where, first->first));
  }
}

std::vector<Variant> product_of(std::span<const std::string> lists) {
  std::vector<Variant> product(1);
  std::size_t bytes = 0;
  for (const std::string_view list : lists) {
    const std::string option = "--vary " + input::excerpt(list);
    const auto fail = [&](std::string_view problem) {
      throw InputError(fmt::format("{}: {}", option, problem));
    };
    const std::size_t equals = list.find('=');
    const std::string_view key = input::trim(list.substr(0, equals));
    if (equals == std::string_view::npos || key.empty()) {
      fail("expected KEY=A,B,C, such as parameters.Re=100,400,1000");
    }
    std::vector<std::string_view> values = input::split_at_outer_commas(list.substr(equals + 1));
    for (std::string_view& value : values) {
      value = input::trim(value);
      if (value.empty()) fail("a value is missing; quote the argument if it has spaces");
    }
    bytes = bytes * values.size() + product.size() * (key.size() * values.size() + list.size());
    refuse_large_sweep(option, product.size() * values.size(), lists.size(), bytes);

    for (const Variant& partial : std::exchange(product, {})) {
      for (const std::string_view value : values) {
        product.emplace_back(partial).values.emplace_back(key, value);
      }
    }
  }
  refuse_repeats(product);
  return product;
}

}  // namespace squall

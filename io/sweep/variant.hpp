// One case of a sweep: the values that set it apart, and the folder that is named after them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace squall {

inline constexpr std::size_t max_sweep_cases = 100'000;
inline constexpr std::size_t max_sweep_keys = 100;
// The limit on the text of all cases' keys and values.
inline constexpr std::size_t max_sweep_bytes = std::size_t{256} << 20;

struct Variant {
  // Dotted keys with their values, each value as it would follow --set KEY=.
  std::vector<std::pair<std::string, std::string>> values;
  std::string place;  // for messages, such as "runs.csv:7"; may be empty

  // The values as the KEY=VALUE of --set.
  [[nodiscard]] std::vector<std::string> overrides() const;
  // The name of the case's folder, such as "N=64_Re=100": one short, harmless path component,
  // whatever the values hold. It does not depend on the order of the keys or on how a number is
  // spelt.
  [[nodiscard]] std::string directory() const;
};

// A value as tables show it: a number in its shortest form, and text without its TOML quotes.
std::string plain_value(const std::string& value);

// Throws InputError, which starts with `source`, if a sweep of this size is past a limit.
void refuse_large_sweep(const std::string& source, std::size_t cases, std::size_t keys,
                        std::size_t bytes);

// Throws InputError if a key or a whole case is given twice.
void refuse_repeats(std::span<const Variant> variants);

// Every combination of the KEY=A,B,C of --vary; the last key changes fastest. Throws InputError.
std::vector<Variant> product_of(std::span<const std::string> lists);

}  // namespace squall

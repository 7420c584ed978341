#include "io/text/suggestion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/text/text.hpp"

namespace squall::input {
namespace {

// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> nearest_name(std::string_view word, const Names& names) {
  const std::string written = lower_case(excerpt(word));
  std::optional<std::string_view> nearest;
  std::size_t least = std::string::npos;
  for (const std::string_view name : names) {
    const std::string known = lower_case(excerpt(name));
    const std::size_t distance = edit_distance(written, known);
    const std::size_t shorter = std::min(written.size(), known.size());
    const bool misspelt = distance <= (shorter + 1) / 3;
    const bool abbreviated =
        shorter >= 3 && (known.starts_with(written) || written.starts_with(known));
    if ((misspelt || abbreviated) && distance < least) {
      nearest = name;
      least = distance;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view word, const Names& names) {
  if (const auto nearest = nearest_name(word, names)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return "choose from " + excerpt(fmt::to_string(fmt::join(names, ", ")), 400);
}

}  // namespace squall::input

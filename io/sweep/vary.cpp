#include "io/sweep/vary.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall {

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

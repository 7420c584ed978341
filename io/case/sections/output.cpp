// [output]: what is written, and when.
#include <algorithm>
#include <utility>

#include "io/case/sections/sections.hpp"

namespace squall::input {
namespace {

Setting default_fields(const Case& setup) {
  Setting list = Setting::of_list({});
  for (const Quantity quantity : Output{}.fields) {
    list.items.push_back(Setting::of_string(quantity_names[static_cast<std::size_t>(quantity)]));
  }
  for (const Scalar& scalar : setup.scalars) list.items.push_back(Setting::of_string(scalar.name));
  return list;
}

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

void read_fields(Setting& section, const Case& setup, Output& output) {
  const Setting& list = section.with_default("fields", default_fields(setup));
  if (list.type != Setting::Type::list) list.fail_expecting(R"(a list such as ["velocity"])");
  Names names(quantity_names.begin(), quantity_names.end());
  for (const Scalar& scalar : setup.scalars) names.push_back(scalar.name);
  output.fields.clear();
  for (const Setting& item : list.items) {
    const std::size_t choice = item.choice(names);
    if (std::cmp_equal(choice, static_cast<int>(Quantity::eddy_viscosity)) &&
        !setup.has_eddy_viscosity()) {
      item.fail("there is no eddy viscosity without a turbulence.model");
    }
    if (choice < quantity_names.size()) {
      add_once(output.fields, static_cast<Quantity>(choice));
    } else {
      add_once(output.scalars, std::string(names[choice]));
    }
  }
}

}  // namespace

Output read_series(Setting& section, CaseReader& reader) {
  Output output;
  output.interval = reader.optional_number(section.find("interval"), positive);
  output.start = reader.optional_number(section.find("start"));
  read_fields(section, reader.setup(), output);
  output.precision = read_precision(section, reader.setup().precision);
  output.compression = static_cast<int>(reader.count(
      section.with_default("compression", Setting::of_integer(output.compression)), 0, 9));
  return output;
}

void read_output(Setting& section, CaseReader& reader) {
  section.allow_only({"interval", "start", "fields", "precision", "compression", "monitor_every"});
  Output& output = reader.setup().output = read_series(section, reader);
  output.monitor_every = reader.count(
      section.with_default("monitor_every", Setting::of_integer(output.monitor_every)), 1);
}

}  // namespace squall::input

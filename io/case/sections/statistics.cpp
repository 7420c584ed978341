// [statistics]: averages over time and some axes.
#include "io/case/sections/sections.hpp"
#include "solver/statistics/extent.hpp"

namespace squall::input {
namespace {

std::array<bool, 3> averaged_axes(const Setting& list, int dimensions) {
  if (list.type != Setting::Type::list) list.fail_expecting(R"(a list of axes such as ["x"])");
  const Names names(axis_names.begin(), axis_names.begin() + dimensions);
  std::array<bool, 3> axes{};
  for (const Setting& item : list.items) axes[item.choice(names)] = true;
  return axes;
}

}  // namespace

void read_statistics(Setting& section, CaseReader& reader) {
  section.allow_only({"start", "average", "every", "interval", "spectra"});
  if (section.entries().empty()) return;
  Case& setup = reader.setup();
  Averaging& averaging = setup.statistics.emplace();
  averaging.start = reader.number(section.require("start", "50"));
  averaging.axes =
      averaged_axes(section.with_default("average", Setting::of_list({})), reader.dimensions());
  averaging.every =
      reader.count(section.with_default("every", Setting::of_integer(averaging.every)), 1);
  averaging.interval = reader.optional_number(section.find("interval"), positive);

  const Setting* spectra = section.find("spectra");
  if (spectra == nullptr || !spectra->flag()) return;
  averaging.spectra = true;
  if (suits_spectrum(setup, 0) || suits_spectrum(setup, 1) || suits_spectrum(setup, 2)) return;
  spectra->fail(
      "a spectrum needs an axis that is periodic, uniform and named in statistics.average, and "
      "there is none");
}

}  // namespace squall::input

// [solver]: how the equations are solved.
#include "io/case/sections/sections.hpp"

namespace squall::input {
namespace {

// In the order of Precision.
constexpr std::array<std::string_view, 2> precision_names{"single", "double"};
// In the order of Diffusion.
constexpr std::array<std::string_view, 3> diffusion_names{"auto", "explicit", "implicit"};

std::string_view name_of(Precision precision) {
  return precision_names[static_cast<std::size_t>(precision)];
}

}  // namespace

Precision read_precision(Setting& section, Precision fallback) {
  const Setting& setting = section.with_default("precision", Setting::of_string(name_of(fallback)));
  return static_cast<Precision>(setting.choice({precision_names.begin(), precision_names.end()}));
}

void read_solver(Setting& section, CaseReader& reader) {
  section.check_choice("precision", {precision_names.begin(), precision_names.end()});
  section.check_choice("diffusion", {diffusion_names.begin(), diffusion_names.end()});
  section.allow_only({"precision", "diffusion"});
  Case& setup = reader.setup();
  setup.precision = read_precision(section, setup.precision);
  reader.record("solver.precision", std::string(name_of(setup.precision)));
  const std::size_t diffusion = section.with_default("diffusion", Setting::of_string("auto"))
                                    .choice({diffusion_names.begin(), diffusion_names.end()});
  setup.diffusion = static_cast<Diffusion>(diffusion);
  // A default goes unrecorded, so that runs from before its key existed still continue.
  if (diffusion != 0) reader.record("solver.diffusion", std::string(diffusion_names[diffusion]));
}

}  // namespace squall::input

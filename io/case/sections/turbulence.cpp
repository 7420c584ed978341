// [turbulence]: the subgrid model of a large-eddy simulation.
#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"

namespace squall::input {
namespace {

// In the order of SubgridModel.
constexpr std::array<std::string_view, 4> model_names{"none", "smagorinsky", "wale", "vreman"};
// Deardorff's for shear flows (J. Fluid Mech. 41, 1970), and those of the other two models'
// authors.
constexpr std::array<double, 4> published_constants{0, 0.1, 0.5, 0.07};

}  // namespace

void read_turbulence(Setting& section, CaseReader& reader) {
  section.check_choice("model", {model_names.begin(), model_names.end()});
  section.allow_only({"model", "constant", "prandtl"});
  Case& setup = reader.setup();
  Turbulence& turbulence = setup.turbulence;
  std::size_t choice = 0;
  if (const Setting* model = section.find("model")) {
    choice = model->choice({model_names.begin(), model_names.end()});
    if (choice != 0 && reader.dimensions() == 2) model->fail("a subgrid model needs a 3D mesh");
  }
  turbulence.model = static_cast<SubgridModel>(choice);
  turbulence.constant = reader.optional_number(section.find("constant"), positive)
                            .value_or(published_constants[choice]);
  turbulence.prandtl =
      reader.optional_number(section.find("prandtl"), positive).value_or(turbulence.prandtl);
  if (turbulence.model != SubgridModel::none) {
    reader.record("turbulence.model", std::string(model_names[choice]));
    reader.record("turbulence.constant", fingerprint(turbulence.constant));
  }
  if (setup.has_eddy_viscosity() && !setup.scalars.empty()) {
    reader.record("turbulence.prandtl", fingerprint(turbulence.prandtl));
  }
}

}  // namespace squall::input

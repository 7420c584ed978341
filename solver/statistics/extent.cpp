#include "solver/statistics/extent.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace squall {
namespace {

double fundamental(const Mesh& mesh, int axis) { return 2 * std::numbers::pi / mesh.length(axis); }

bool averages_any(const Case& setup) {
  return std::ranges::count(averaging_of(setup).axes, true) > 0;
}

}  // namespace

bool suits_spectrum(const Case& setup, int axis) {
  return averaging_of(setup).axes[axis] && setup.is_periodic(axis) && setup.mesh.is_uniform(axis) &&
         setup.mesh.cells(axis) > 1;
}

bool suits_shells(const Case& setup) {
  return suits_spectrum(setup, 0) && suits_spectrum(setup, 1) &&
         (setup.mesh.dimensions == 2 || suits_spectrum(setup, 2));
}

std::vector<double> wavenumbers(const Mesh& mesh, int axis) {
  double step = 0;
  double highest = 0;
  for (int d = 0; d < mesh.dimensions; ++d) {
    if (axis != in_shells && d != axis) continue;
    const int last_mode = mesh.cells(d) / 2;
    step = std::max(step, fundamental(mesh, d));
    highest = std::hypot(highest, last_mode * fundamental(mesh, d));
  }
  // A mode on the border of two shells may round either way.
  std::vector<double> values(std::lround(highest / step + 1e-6) + 1);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<double>(k) * step;
  return values;
}

std::string spectrum_suffix(int axis) {
  return axis == in_shells ? "_spectrum" : std::string("_spectrum_") + axis_names[axis];
}

std::string wavenumber_scale(int axis) {
  return axis == in_shells ? "k" : std::string("k_") + axis_names[axis];
}

Mesh averaged_mesh(const Case& setup) {
  Mesh mesh = setup.mesh;
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double>& faces = mesh.faces[axis];
    if (averaging_of(setup).axes[axis]) faces = {faces.front(), faces.back()};
  }
  return mesh;
}

std::size_t statistics_state_bytes(const Case& setup) {
  if (!setup.statistics) return 0;
  const std::size_t means = 4 + setup.scalars.size();
  const std::size_t moments = 8 + 4 * setup.scalars.size();
  const std::size_t windows = averaging_of(setup).interval ? 2 : 1;
  // The last sample is kept too.
  std::size_t values = (means + moments) * windows + means + (averages_any(setup) ? moments : 0);
  if (setup.has_eddy_viscosity()) values += (8 + 3 * setup.scalars.size()) * (windows + 1);
  for (int axis = 0; axis < setup.mesh.dimensions && averaging_of(setup).spectra; ++axis) {
    if (suits_spectrum(setup, axis)) values += means * (setup.mesh.cells(axis) + 3);
  }
  return values * averaged_mesh(setup).cell_count() * sizeof(double);
}

std::size_t statistics_file_bytes(const Case& setup) {
  const std::size_t scalars = setup.scalars.size();
  const std::size_t values = 19 + 5 * scalars + (setup.has_eddy_viscosity() ? 8 + 3 * scalars : 0);
  return values * averaged_mesh(setup).cell_count() * sizeof(double);
}

std::size_t statistics_memory(const Case& setup) {
  if (!setup.statistics) return 0;
  constexpr std::size_t for_partial_sums = 4;  // bytes a cell
  const std::size_t for_transforms = averaging_of(setup).spectra ? 2 * size_of(setup.precision) : 0;
  return statistics_state_bytes(setup) +
         (averages_any(setup) ? for_partial_sums + for_transforms : 0) * setup.mesh.cell_count();
}

}  // namespace squall

// The eddy viscosity on the CPU, strip by strip.
#include "kernels/turbulence/eddy_viscosity.hpp"

#include "kernels/cpu/inner_cells.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/stage.hpp"

namespace squall::cpu {
namespace {

// For cells that touch no boundary. Van Driest's damping would not vectorise, and is left out.
template <class Kernel>
SQUALL_VECTORISED void find_inner(const Kernel& given, const Index first, int length) {
  Kernel kernel = given;
  ignore_boundaries(kernel.grid);
  kernel.per_drag = {};
  SQUALL_INDEPENDENT
  for (int n = 0; n < length; ++n) kernel(shifted(first, 0, n));
}

// Applies that damping, which is constant along a row unless the row ends at a wall.
template <class Real>
void damp(const EddyModel<Real>& model, const Index& first, int length) {
  const bool varies = model.per_drag[0] != 0 || model.per_drag[1] != 0;
  const Real throughout = model.damping(first);
  Real* eddy = model.eddy + model.grid.offset(first);
  for (int n = 0; n < length; ++n) {
    const Real damped = varies ? model.damping(shifted(first, 0, n)) : throughout;
    eddy[n] *= damped * damped;
  }
}

template <class Real, SubgridModel Model>
void find_in_slab(const FindEddyViscosity<Real, Model>& kernel) {
  for_each_strip(kernel.grid.layout.interior(), [&](const Index& first, int length) {
    const auto [from, to] = clear_of_boundaries(kernel.grid, first, length);
    const auto [i, j, k] = first;
    run_row(kernel, 0, i, i + from, j, k);
    run_row(kernel, 0, i + to, i + length, j, k);
    if (from == to) return;
    find_inner(kernel, {i + from, j, k}, to - from);
    if (Model == SubgridModel::smagorinsky) damp(kernel, {i + from, j, k}, to - from);
  });
}

}  // namespace

template <class Real>
void find_eddy_viscosity(const EddyModel<Real>& model) {
  with_kernel_of(model, [](const auto& kernel) { find_in_slab(kernel); });
}

template void find_eddy_viscosity(const EddyModel<float>&);
template void find_eddy_viscosity(const EddyModel<double>&);

}  // namespace squall::cpu

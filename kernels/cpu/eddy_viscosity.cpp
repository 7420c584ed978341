#include "kernels/cpu/eddy_viscosity.hpp"

#include "kernels/cpu/inner_cells.hpp"
#include "kernels/cpu/loops.hpp"

namespace squall::cpu {
namespace {

// With no regard to walls.
template <class Kernel>
SQUALL_VECTORISED void find_inner(const Kernel& given, const Index first, int length) {
  Kernel kernel = given;
  ignore_boundaries(kernel.grid);
  kernel.per_drag = {};
  SQUALL_INDEPENDENT
  for (int n = 0; n < length; ++n) kernel(shifted(first, 0, n));
}

// Damping is an exponential, which stays the same along a row unless that ends at a wall.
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

}  // namespace

template <class Real, SubgridModel Model>
void for_each(const Region& region, const FindEddyViscosity<Real, Model>& kernel) {
  for_each_strip(region, [&](const Index& first, int length) {
    const auto [from, to] = clear_of_boundaries(kernel.grid, first, length);
    const auto [i, j, k] = first;
    run_row(kernel, 0, i, i + from, j, k);
    run_row(kernel, 0, i + to, i + length, j, k);
    if (from == to) return;
    find_inner(kernel, {i + from, j, k}, to - from);
    if (Model == SubgridModel::smagorinsky) damp(kernel, {i + from, j, k}, to - from);
  });
}

using enum SubgridModel;
template void for_each(const Region&, const FindEddyViscosity<float, smagorinsky>&);
template void for_each(const Region&, const FindEddyViscosity<double, smagorinsky>&);
template void for_each(const Region&, const FindEddyViscosity<float, wale>&);
template void for_each(const Region&, const FindEddyViscosity<double, wale>&);
template void for_each(const Region&, const FindEddyViscosity<float, vreman>&);
template void for_each(const Region&, const FindEddyViscosity<double, vreman>&);

}  // namespace squall::cpu

// The eddy viscosity of a slab, from tiles in shared memory.
#pragma once

#include "kernels/gpu/runtime.hpp"
#include "kernels/turbulence/eddy_viscosity.hpp"

namespace squall::gpu {

template <class Real, SubgridModel Model>
void find_eddy_viscosity(const Queue& queue, const FindEddyViscosity<Real, Model>& model);

}  // namespace squall::gpu

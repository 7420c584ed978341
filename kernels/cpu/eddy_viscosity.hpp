// The eddy viscosity.
#pragma once

#include "kernels/turbulence/eddy_viscosity.hpp"

namespace squall::cpu {

template <class Real, SubgridModel Model>
void for_each(const Region& region, const FindEddyViscosity<Real, Model>& kernel);

}  // namespace squall::cpu

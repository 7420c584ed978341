// Implicit diffusion, a field at a time, and on whole lines.
#pragma once

#include "kernels/linear/implicit_diffusion.hpp"

namespace squall::cpu {

// Both cover the whole slab, whatever the region.
template <class Real>
void for_each(const Region& region, const AddDiffusion<Real>& kernel);
template <class Real>
void for_each(const Region& region, const SolveDiffusion<Real>& kernel);

}  // namespace squall::cpu

// Transforms whole planes to real modes and back, in one kernel.
#pragma once

#include <functional>

#include "kernels/gpu/seams.hpp"
#include "kernels/storage.hpp"
#include "kernels/transform.hpp"

namespace squall::gpu {

// Forward, it closes the seams of a divergence on its way; or none, if they are empty.
template <class Real>
using SeamedTransform = std::function<void(Real* from, Real* to, const Seams<Real>& seams)>;

// Each is empty if the mesh does not suit it. The first is the faster.
template <class Real>
SeamedTransform<Real> plan_fixed_lengths(Storage& storage, const RealModesPlan& plan);
template <class Real>
SeamedTransform<Real> plan_any_lengths(Storage& storage, const RealModesPlan& plan);

}  // namespace squall::gpu

// Transforms whole planes to real modes and back, in one kernel.
#pragma once

#include <functional>

#include "kernels/core/storage.hpp"
#include "kernels/gpu/stage/tile_edges.hpp"
#include "kernels/linear/transform.hpp"

namespace squall::gpu {

// Forward, it closes the seams of a divergence on its way; or none, if they are empty.
template <class Real>
using PlaneTransform = std::function<void(Real* from, Real* to, const TileEdges<Real>& edges)>;

// Each is empty if the mesh does not suit it. The first is the faster.
template <class Real>
PlaneTransform<Real> plan_fixed_lengths(Storage& storage, const RealModesPlan& plan);
template <class Real>
PlaneTransform<Real> plan_any_lengths(Storage& storage, const RealModesPlan& plan);

}  // namespace squall::gpu

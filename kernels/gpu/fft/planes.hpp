// Transforms whole planes to real modes and back, in one kernel.
#pragma once

#include <functional>

#include "kernels/core/storage.hpp"
#include "kernels/gpu/stage/tile_edges.hpp"
#include "kernels/linear/transform.hpp"

namespace squall::gpu {

// A forward transform adds the faces in `edges`, if any, to the divergence as it reads it.
template <class Real>
using PlaneTransform = std::function<void(Real* from, Real* to, const TileEdges<Real>& edges)>;

// Each returns an empty function if the mesh does not suit it. Fixed lengths are the faster.
template <class Real>
PlaneTransform<Real> plan_fixed_lengths(Storage& storage, const RealModesPlan& plan);
template <class Real>
PlaneTransform<Real> plan_any_lengths(Storage& storage, const RealModesPlan& plan);

}  // namespace squall::gpu

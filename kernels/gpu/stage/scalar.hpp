// A scalar's stage: each thread marches along the slab axis, and finds its neighbours in the cache.
#pragma once

#include "kernels/gpu/runtime.hpp"
#include "kernels/scalar/stage.hpp"

namespace squall::gpu {

template <class Real>
void advance_scalar(const Queue& queue, const ScalarStage<Real>& stage);

}  // namespace squall::gpu

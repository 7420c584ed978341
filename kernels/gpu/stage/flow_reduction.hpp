// The survey of the flow, which marches as a stage does and so projects in the same pass.
#pragma once

#include <span>

#include "kernels/diagnostics/integrals.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall::gpu {

// Projects the interior, and returns those of `by_block` that it fills: one for each march.
template <class Real>
std::span<const FlowSums> reduce_flow(const Queue& queue, const FlowReduction<Real>& reduction,
                                      FlowSums* by_block);

}  // namespace squall::gpu

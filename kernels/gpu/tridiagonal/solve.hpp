// Line solves that read and write each value once.
#pragma once

#include "kernels/gpu/runtime.hpp"
#include "kernels/linear/tridiagonal.hpp"

namespace squall::gpu {

template <class Real>
void solve_lines(const Queue& queue, const TridiagonalSystems<Real>& lines, TridiagonalPass pass);

}  // namespace squall::gpu

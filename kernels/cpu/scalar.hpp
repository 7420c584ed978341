// A scalar's stage, row by row.
#pragma once

#include "kernels/scalar/stage.hpp"

namespace squall::cpu {

template <class Real>
void advance_scalar(const ScalarStage<Real>& stage);

}  // namespace squall::cpu

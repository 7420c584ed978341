// The CPU's loops for the stencils of a step.
#pragma once

#include <span>

#include "kernels/core/backend.hpp"

namespace squall::cpu {

// Projects `current` in place, and needs room for the momentum of each row.
template <class Real>
void advance(const Stage<Real>& stage, std::span<Momentum> row_momentum);
// In the cells whose upper faces advance() could not know.
template <class Real>
void finish_divergence(const Stage<Real>& stage);

template <class Real>
void advance_scalar(const ScalarStage<Real>& stage);
template <class Real>
void find_eddy_viscosity(const EddyModel<Real>& model);

}  // namespace squall::cpu

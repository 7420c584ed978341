// A stage of the velocity, and its parts that the solver also asks for alone.
#pragma once

#include <span>

#include "kernels/momentum/projection.hpp"
#include "kernels/momentum/stage.hpp"

namespace squall::cpu {

// It projects `current` in place, and needs room for the momentum of each row.
template <class Real>
void advance(const Stage<Real>& stage, std::span<Momentum> row_momentum);

// In the cells whose upper faces advance() could not know.
template <class Real>
void finish_divergence(const Stage<Real>& stage);

template <class Real>
void for_each(const Region& region, const RetakeDivergence<Real>& retake);
template <class Real>
void for_each(const Region& region, const Project<Real>& projection);

}  // namespace squall::cpu

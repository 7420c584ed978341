// Puts a failure into words for the user.
#pragma once

#include "kernels/time/control.hpp"
#include "solver/case/axes.hpp"

namespace squall {

// Both do nothing unless there is a failure. `label_shift` is Grid::label_shift.
void throw_if_bad_start(const Case& setup, int label_shift, const Failure& failure);
void throw_if_diverged(const Case& setup, int label_shift, const Failure& failure,
                       const Clock& clock);

}  // namespace squall

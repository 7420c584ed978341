// The limits of a step that the last one could not measure.
#pragma once

#include "solver/physics/scalars.hpp"
#include "solver/time/prescribed_values.hpp"

namespace squall {

// Raises the rates on the device for what walls, sources and the forcing will do: now, or over the
// next step.
template <class Real>
void predict_rates(const Case& setup, State<Real>& state, Scalars<Real>& scalars,
                   bool over_next_step);

// The longest first step, once `control` has the rates of the initial flow.
template <class Real>
double first_limit(const Case& setup, const State<Real>& state, const PrescribedValues& prescribed,
                   const Control& control);

}  // namespace squall

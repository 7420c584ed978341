// Surveys, plane by plane, so that their sums do not depend on the threads.
#pragma once

namespace squall::cpu {

// `surveys` is a Survey or a StepReduction, and `tally` of the type that goes with the one it
// holds.
template <class Variant>
void reduce(const Variant& reductions, void* sums);

}  // namespace squall::cpu

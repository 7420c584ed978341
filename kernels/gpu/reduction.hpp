// Surveys: a fixed number of blocks tally the cells, and their tallies are merged.
#pragma once

#include "kernels/core/backend.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall::gpu {

class Reducer {
 public:
  Reducer(Storage& storage, const Layout& layout);

  // `tally` is of the type that goes with the survey.
  template <class Real>
  void to_host(const Reduction<Real>& reduction, void* sums);
  template <class Real>
  void to_device(const StepReduction<Real>& reduction, void* sums);

 private:
  Queue queue_;
  void* by_block_;
  Memory by_block_on_host_;  // which kernels write to directly, as a copy would take longer
};

}  // namespace squall::gpu

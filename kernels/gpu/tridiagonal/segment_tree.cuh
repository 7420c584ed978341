// Solves the reduced system of a block whose threads are (column, segment).
#pragma once

#include "kernels/linear/tridiagonal.hpp"

namespace squall::gpu {

// The threads of a column join their segments pairwise, up a tree and down again. Each thread but
// the first owns the node at its own low end.
template <class Real>
class SegmentTree {
 public:
  __device__ SegmentTree(Segment<Real>* segments, Real* values, int count)
      : segments_(segments + threadIdx.x), values_(values + threadIdx.x), count_(count) {}

  // Returns the whole partition to the first thread.
  __device__ Segment<Real> condense(const Segment<Real>& mine) {
    if (place_ < count_) segments_[at(place_)] = mine;
    for (int span = 1; span < count_; span *= 2) {
      __syncthreads();
      if (joins_at(span)) node_ = join(segments_[at(place_ - span)], segments_[at(place_)]);
    }
    __syncthreads();
    return place_ == 0 ? segments_[0] : mine;
  }

  // Takes the ends of the whole partition from the first thread, and gives each thread its own.
  __device__ EndValues<Real> expand(const EndValues<Real>& whole) const {
    if (place_ == 0) {
      values_[0] = whole.low;
      values_[at(count_)] = whole.high;
    }
    for (int span = count_ > 1 ? 1 << (31 - __clz(count_ - 1)) : 0; span > 0; span /= 2) {
      __syncthreads();
      if (joins_at(span)) {
        values_[at(place_)] =
            node_({values_[at(place_ - span)], values_[at(min(place_ + span, count_))]});
      }
    }
    __syncthreads();
    return {values_[at(min(place_, count_))], values_[at(min(place_ + 1, count_))]};
  }

 private:
  [[nodiscard]] __device__ bool joins_at(int span) const {
    return (place_ & (2 * span - 1)) == span && place_ < count_;
  }
  static __device__ int at(int place) { return place * static_cast<int>(blockDim.x); }

  Segment<Real>* segments_;
  Real* values_;
  int count_;
  int place_ = static_cast<int>(threadIdx.y);
  Node<Real> node_{};
};

}  // namespace squall::gpu

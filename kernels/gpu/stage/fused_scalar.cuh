// A scalar that is advanced in the stage kernel, from the velocity that is in shared memory anyway.
#pragma once

#include "kernels/gpu/stage/tile_column.cuh"
#include "kernels/gpu/streaming.cuh"
#include "kernels/scalar/stage.hpp"

namespace squall::gpu {

// One thread's share: a cell of each plane. It must have no extras.
template <class Real, bool UniformPlanes>
class FusedScalar {
 public:
  // `first` is the thread's first cell, or any cell of that plane if it overhangs the slab.
  __device__ FusedScalar(const ScalarStage<Real>& stage, const Index& first, bool is_inside)
      : stage_(stage), is_inside_(is_inside), cell_(first), below_(Terms::face(stage, 2, first)) {}

  // What the ring lacks, early enough to arrive in time.
  __device__ void load() {
    const std::int64_t at = stage_.grid.offset(cell_);
    kept_ = stage_.kept == nullptr ? 0 : load_once(stage_.kept + at);
    second_above_ = stage_.current[at + stage_.grid.offset(along(2, 2))];
  }

  // Then moves up a plane.
  template <class Stencil>
  __device__ void advance(const Stencil& u, Real dt) {
    const auto field = u.extra_field();
    const auto face = [&](int d, int side) {
      const Real last = d == 2 ? second_above_ : field(along(d, side + 1));
      return Terms::face(stage_, d, shifted(cell_, d, side),
                         AroundFace<Real>{u(d, along(d, side)),
                                          {field(along(d, side - 2)), field(along(d, side - 1)),
                                           field(along(d, side)), last}});
    };
    const ScalarFace<Real> above = face(2, 1);
    const ScalarChange<Real> change = Terms::change(stage_, cell_, 0, [&](int d, int side) {
      if (d == 2) return side == 0 ? below_ : above;
      return face(d, side);
    });
    if (is_inside_) {
      const std::int64_t at = stage_.grid.offset(cell_);
      store_once(stage_.next + at, stage_.weights(field(here()), dt * change.tendency, kept_));
      if (stage_.increment != nullptr) store_once(stage_.increment + at, dt * change.tendency);
      highest_.merge(ArgMax::of(change.rate, cell_[2]));
      stratification_ = std::fmax(stratification_, change.stratification);
    }
    below_ = above;
    ++cell_[2];
  }

  __device__ void finish() const {
    if (highest_.magnitude() == 0) return;
    note_scalar_rate(stage_, highest_.magnitude(), stratification_,
                     {cell_[0], cell_[1], static_cast<int>(highest_.label())});
  }

 private:
  using Terms = ScalarTerms<3, UniformPlanes, false, false, false>;

  const ScalarStage<Real>& stage_;
  bool is_inside_;
  Index cell_;
  ScalarFace<Real> below_;
  Real kept_ = 0;
  Real second_above_ = 0;
  ArgMax highest_;  // labelled by the plane
  float stratification_ = 0;
};

}  // namespace squall::gpu

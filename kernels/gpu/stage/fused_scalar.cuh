// A scalar's update on the GPU, and a scalar that is fused into the stage kernel, which has the
// velocity in shared memory anyway.
#pragma once

#include "kernels/gpu/stage/tile_column.cuh"
#include "kernels/gpu/streaming.cuh"
#include "kernels/scalar/stage.hpp"

namespace squall::gpu {

// Stores one thread's results on its march along the slab axis, and keeps its highest rates.
template <class Real>
class ScalarUpdate {
 public:
  SQUALL_INLINE explicit ScalarUpdate(const ScalarStage<Real>& stage) : stage_(stage) {}

  [[nodiscard]] SQUALL_INLINE Real load_kept(const Index& cell) const {
    return stage_.kept == nullptr ? 0 : load_once(stage_.kept + stage_.grid.offset(cell));
  }

  SQUALL_INLINE void store(const Index& cell, Real current, Real kept, Real dt,
                           const ScalarChange<Real>& change) {
    const std::int64_t at = stage_.grid.offset(cell);
    store_once(stage_.next + at, stage_.weights(current, dt * change.tendency, kept));
    if (stage_.increment != nullptr) store_once(stage_.increment + at, dt * change.tendency);
    highest_.merge(ArgMax::of(change.rate, cell[2]));
    stratification_ = std::fmax(stratification_, change.stratification);
  }

  // Reports the rates. `column` is any cell of the march.
  SQUALL_INLINE void finish(const Index& column) const {
    if (highest_.magnitude() == 0) return;
    note_scalar_rate(stage_, highest_.magnitude(), stratification_,
                     {column[0], column[1], static_cast<int>(highest_.label())});
  }

 private:
  const ScalarStage<Real>& stage_;
  ArgMax highest_;  // labelled by the plane
  float stratification_ = 0;
};

// One thread's share of a fused scalar: a cell of each plane. The scalar must be of second
// order, with no bodies or eddy diffusivity.
template <class Real, bool UniformPlanes>
class FusedScalar {
 public:
  // `first` is the thread's first cell, or any cell of that plane if it overhangs the slab.
  __device__ FusedScalar(const ScalarStage<Real>& stage, const Index& first, bool is_inside)
      : stage_(stage),
        update_(stage),
        is_inside_(is_inside),
        cell_(first),
        below_(stage.is_central ? Central::face(stage, 2, first) : Bounded::face(stage, 2, first)) {
  }

  // Loads what the tile lacks, early enough for it to arrive in time.
  __device__ void load() {
    kept_ = update_.load_kept(cell_);
    second_above_ = stage_.current[stage_.grid.offset(cell_) + stage_.grid.offset(along(2, 2))];
  }

  // Advances the cell, and moves up a plane.
  template <class Stencil>
  __device__ void advance(const Stencil& u, Real dt) {
    stage_.is_central ? advance_by<Central>(u, dt) : advance_by<Bounded>(u, dt);
  }

  __device__ void finish() const { update_.finish(cell_); }

 private:
  using Central = ScalarTerms<3, UniformPlanes, Flux::central>;
  using Bounded = ScalarTerms<3, UniformPlanes, Flux::bounded>;

  template <class Terms, class Stencil>
  __device__ void advance_by(const Stencil& u, Real dt) {
    const auto field = u.extra_field();
    const auto face = [&](int d, int side) {
      const Real last = d == 2 ? second_above_ : field(along(d, side + 1));
      return Terms::face(stage_, d, shifted(cell_, d, side),
                         AroundFace<Real>{u(d, along(d, side)),
                                          {field(along(d, side - 2)), field(along(d, side - 1)),
                                           field(along(d, side)), last}});
    };
    const ScalarFace<Real> above = face(2, 1);
    const Real source = stage_.source.template value<Real>(u, no_component, cell_);
    const ScalarChange<Real> change = Terms::change(stage_, cell_, source, [&](int d, int side) {
      if (d == 2) return side == 0 ? below_ : above;
      return face(d, side);
    });
    if (is_inside_) update_.store(cell_, field(here()), kept_, dt, change);
    below_ = above;
    ++cell_[2];
  }

  const ScalarStage<Real>& stage_;
  ScalarUpdate<Real> update_;
  bool is_inside_;
  Index cell_;
  ScalarFace<Real> below_;
  Real kept_ = 0;
  Real second_above_ = 0;
};

}  // namespace squall::gpu

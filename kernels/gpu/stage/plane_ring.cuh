// A ring buffer of a tile's planes in shared memory: fetched ahead, then projected in place.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <array>
#include <limits>

#include "kernels/boundary/conditions.hpp"
#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/stage/tiles.hpp"
#include "kernels/momentum/stencil.hpp"

namespace squall::gpu {

// The velocity accessor over a tile in shared memory.
template <class Real, class Shape>
struct TileStencil {
  static constexpr ExtraField extra = Shape::extra;

  // The cell's address in the planes from k - radius to k + radius.
  std::array<const Real*, 2 * Shape::radius + 1> planes;

  [[nodiscard]] SQUALL_INLINE bool spans(int d) const { return d != 1 || !Shape::is_2d; }
  SQUALL_INLINE Real operator()(int c, const Index& offset) const {
    return planes[offset[2] + Shape::radius]
                 [Shape::start(c) + offset[0] + offset[1] * Shape::pitch];
  }
  [[nodiscard]] SQUALL_INLINE auto extra_field() const {
    return [*this](const Index& offset) { return (*this)(3, offset); };
  }
};

// Each thread has its own PlaneRing over the block's memory, and does a fixed share of the work.
template <class Real, class Source, bool UniformPlanes, class Shape>
class PlaneRing {
 public:
  using Stencil = TileStencil<Real, Shape>;

  __device__ PlaneRing(Real* shared, const Source& fields, const Real* extra, const Index& corner,
                       int thread)
      : shared_(shared), fields_(fields), extra_(extra), thread_(thread) {
    const Grid<Real>& grid = fields.grid;
    SQUALL_UNROLL
    for (int n = 0; n < copies_per_thread; ++n) {
      const int copy = thread + n * Shape::threads;
      const Index cell = Shape::copied_cell(copy);
      const int i = corner[0] + cell[0];
      const int j = corner[1] + cell[1];
      const bool wanted = copy < Shape::copies && i < grid.cells(0) + Shape::reach &&
                          j < grid.cells(1) + Shape::reach;
      const int from = tiles_wrap_rows(grid) ? image(grid, {i, 0, 0})[0] : i;
      source_[n] = wanted ? static_cast<int>(grid.offset({from, j, 0})) : no_copy;
    }
    // The halo goes to the last threads, as the first have more to copy.
    const int share = Shape::threads - 1 - thread;
    const Index halo = Shape::halo_cell(share < Shape::halo_cells ? share : 0);
    halo_place_ = share < Shape::halo_cells ? Shape::place(halo[0], halo[1]) : 0;
    SQUALL_UNROLL
    for (int d = 0; d < 2; ++d) {
      const int i = min(corner[d] + halo[d], grid.cells(d) + Shape::radius - 1);
      halo_inv_gap_[d] = grid.axis[d].template spacing<UniformPlanes>(i).inv_gap;
    }
  }

  __device__ void fetch_potential(int k) const {
    if (fields_.potential == nullptr) return;
    const Real* from = fields_.potential + fields_.grid.offset({0, 0, k});
    each_copy([&](int /*n*/, int to, int source) {
      __pipeline_memcpy_async(potential(k) + to, from + source, 16);
    });
  }

  // Starts to copy plane k.
  __device__ void fetch(int k) const {
    fetch_potential(k);
    const std::int64_t plane = fields_.grid.offset({0, 0, k});
    each_copy([&](int n, int to, int source) {
      const auto copy = [&](int c, const Real* field) {
        __pipeline_memcpy_async(velocity(k) + Shape::start(c) + to, field + plane + source, 16);
      };
      if (Shape::extra == ExtraField::scalar) {
        copy(3, extra_);
        if (to >= Shape::first_read + Shape::read_size) return;
      }
      if (n == 0 && to < Shape::first_read) return;
      SQUALL_UNROLL
      for (int c = 0; c < 3; c += Shape::component_step) copy(c, fields_.current[c]);
      if (Shape::extra == ExtraField::eddy_viscosity && extra_ != nullptr) copy(3, extra_);
    });
    __pipeline_commit();
  }

  // Returns when all of the block's copies have arrived.
  __device__ void wait() const {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  // Projects `Count` cells along axis 1 of plane k, from `place` on. inv_gap(n, d) is the inverse
  // gap of the nth along axis d.
  template <int Count, class InvGap>
  __device__ void project(int k, int place, const InvGap& inv_gap,
                          const std::array<Real, 3>& bulk) const {
    std::array<std::array<Real, 3>, Count> projected;  // all loads come first, so that they overlap
    SQUALL_UNROLL
    for (int n = 0; n < Count; ++n) {
      const int at = place + n * Shape::pitch;
      const Real* phi = potential(k) + at;
      const std::array<Real, 3> below{phi[-1], Shape::is_2d ? 0 : phi[-Shape::pitch],
                                      potential(k - 1)[at]};
      SQUALL_UNROLL
      for (int c = 0; c < 3; c += Shape::component_step) {
        projected[n][c] =
            velocity(k)[Shape::start(c) + at] - projection(*phi, below[c], inv_gap(n, c), bulk[c]);
      }
    }
    SQUALL_UNROLL
    for (int n = 0; n < Count; ++n) {
      SQUALL_UNROLL
      for (int c = 0; c < 3; c += Shape::component_step) {
        velocity(k)[Shape::start(c) + place + n * Shape::pitch] = projected[n][c];
      }
    }
  }

  // Projects this thread's share of the halo.
  __device__ void project_halo(int k, Real along_march, const std::array<Real, 3>& bulk) const {
    if (halo_place_ == 0) return;
    project<1>(
        k, halo_place_, [&](int /*n*/, int d) { return d < 2 ? halo_inv_gap_[d] : along_march; },
        bulk);
  }

  [[nodiscard]] __device__ Stencil stencil(int k, int place) const {
    Stencil around;
    SQUALL_UNROLL
    for (int n = 0; n <= 2 * Shape::radius; ++n)
      around.planes[n] = velocity(k + n - Shape::radius) + place;
    return around;
  }

 private:
  static constexpr int copies_per_thread = divide_up(Shape::copies, Shape::threads);
  static constexpr int no_copy = std::numeric_limits<int>::min();

  // Calls copy(number, offset in the tile, offset in the field's plane) for this thread's copies.
  template <class Copy>
  __device__ void each_copy(const Copy& copy) const {
    SQUALL_UNROLL
    for (int n = 0; n < copies_per_thread; ++n) {
      if (source_[n] != no_copy)
        copy(n, (thread_ + n * Shape::threads) * Shape::copy_length, source_[n]);
    }
  }

  [[nodiscard]] __device__ Real* velocity(int k) const {
    return shared_ + Shape::potential_slots * Shape::plane_size +
           static_cast<unsigned>(k + Shape::radius + 1) % Shape::velocity_slots * Shape::slot_size;
  }
  [[nodiscard]] __device__ Real* potential(int k) const {
    return shared_ + static_cast<unsigned>(k + Shape::radius + 1) % Shape::potential_slots *
                         Shape::plane_size;
  }

  Real* shared_;
  const Source& fields_;
  const Real* extra_;
  int thread_;
  std::array<int, copies_per_thread> source_;
  int halo_place_;  // 0 for none
  std::array<Real, 2> halo_inv_gap_;
};

}  // namespace squall::gpu

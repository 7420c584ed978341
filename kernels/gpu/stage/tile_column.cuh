// One thread's cells, a few rows of one column of a tile, as the tile marches along the slab axis.
#pragma once

#include <array>

#include "kernels/gpu/stage/plane_ring.cuh"

namespace squall::gpu {

// Keeps the projected velocity around those cells in shared memory. A Source has the `grid`,
// `current`, `potential` and `control` of a Stage. A cell may lie outside the slab.
template <class Real, class Source, bool UniformPlanes, class Shape>
class TileColumn {
 public:
  static constexpr int rows = Shape::rows_per_thread;
  static constexpr int radius = Shape::radius;

  __device__ TileColumn(const Source& source, const Marches& marches, const Real* extra = nullptr)
      : TileColumn(source, marches, extra, marches.corner(blockIdx.x)) {}

  static __device__ Shape::Shared& shared() {
    extern __shared__ __align__(16) std::byte memory[];  // NOLINT(modernize-avoid-c-arrays)
    return *reinterpret_cast<Shape::Shared*>(memory);
  }
  static __device__ int column() { return static_cast<int>(threadIdx.x % Shape::width); }
  static __device__ int first_row() { return static_cast<int>(threadIdx.x / Shape::width) * rows; }

  [[nodiscard]] __device__ int first_plane() const { return first_; }
  [[nodiscard]] __device__ int end_plane() const { return end_; }

  // To march, the whole block calls begin(), then await(k) and project_above(k) for each plane.
  __device__ void begin() const {
    const auto thread = static_cast<int>(threadIdx.x);
    ring_.fetch_potential(first_ - radius - 1);
    // Planes come in pairs, for which the ring has room for the potential.
    SQUALL_UNROLL
    for (int pair = 0; pair < radius; ++pair) {
      const int k = first_ - radius + 2 * pair;
      ring_.fetch(k);
      ring_.fetch(k + 1);
      if (pair == 0 && k + thread < end_ + radius) {
        shared().along_march[thread] = source_.grid.axis[2].spacing(k + thread);
      }
      if (pair == 0 && thread < 3) {
        shared().bulk[thread] = static_cast<Real>(source_.control->bulk_correction[thread]);
      }
      ring_.wait();
      project(k);
      project(k + 1);
      __syncthreads();
    }
    ring_.fetch(first_ + radius);
  }
  __device__ void await(int k) const {
    ring_.wait();
    if (k + 1 < end_) ring_.fetch(k + radius + 1);
  }
  __device__ void project_above(int k) const {
    project(k + radius);
    __syncthreads();
  }

  // A whole march, which calls visit(stencil, spacings, cell) for each cell inside the slab.
  template <class Visit>
  __device__ void each_cell(const Visit& visit) const {
    begin();
    for (int k = first_; k < end_; ++k) {
      await(k);
      project_above(k);
      SQUALL_UNROLL
      for (int r = 0; r < rows; ++r) {
        if (!is_inside(r)) continue;
        visit(stencil(r, k), Spacings<Real>{along_row_, across_rows_[r], along_march(k)},
              cell(r, k));
      }
    }
  }

  [[nodiscard]] __device__ Index cell(int r, int k) const { return {i_, j_ + r, k}; }
  [[nodiscard]] __device__ bool is_inside(int r) const {
    return i_ < source_.grid.cells(0) && j_ + r < source_.grid.cells(1);
  }
  [[nodiscard]] __device__ auto stencil(int r, int k) const {
    return ring_.stencil(k, Shape::place(column(), first_row() + r));
  }
  [[nodiscard]] __device__ const Spacing<Real>& in_plane(int d, int r) const {
    return d == 0 ? along_row_ : across_rows_[r];
  }
  [[nodiscard]] __device__ const Spacing<Real>& along_march(int k) const {
    return shared().along_march[k - first_ + radius];
  }

 private:
  __device__ TileColumn(const Source& source, const Marches& marches, const Real* extra,
                        const Index& corner)
      : source_(source),
        ring_(shared().ring.data(), source, extra, corner, static_cast<int>(threadIdx.x)),
        first_(corner[2]),
        end_(marches.end_plane(corner[2])),
        i_(corner[0] + column()),
        j_(corner[1] + first_row()),
        along_row_(spacing(0, i_)) {
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r) across_rows_[r] = spacing(1, j_ + r);
  }

  [[nodiscard]] __device__ Spacing<Real> spacing(int d, int i) const {
    return source_.grid.axis[d].template spacing<UniformPlanes>(
        min(i, source_.grid.cells(d) + radius - 1));
  }

  __device__ void project(int k) const {
    if (source_.potential == nullptr) return;
    const Real across_planes = along_march(k).inv_gap;
    const std::array<Real, 3> bulk = shared().bulk;
    const auto inv_gap = [&](int r, int d) {
      return d == 2 ? across_planes : in_plane(d, r).inv_gap;
    };
    ring_.template project<rows>(k, Shape::place(column(), first_row()), inv_gap, bulk);
    ring_.project_halo(k, across_planes, bulk);
  }

  const Source& source_;
  PlaneRing<Real, Source, UniformPlanes, Shape> ring_;
  int first_;
  int end_;
  int i_;
  int j_;
  Spacing<Real> along_row_;
  std::array<Spacing<Real>, rows> across_rows_;
};

// Launches a kernel whose blocks each make one of the marches, up to that numbered `end`.
template <class Shape, class Kernel, class... Arguments>
void launch_marches(const Queue& queue, Kernel kernel, const Marches& marches, unsigned end,
                    const Arguments&... arguments) {
  allow_shared_bytes(kernel, Shape::shared_bytes);
  launch_blocks(queue, kernel, {end - marches.first_block, Shape::threads, Shape::shared_bytes},
                marches, arguments...);
}

}  // namespace squall::gpu

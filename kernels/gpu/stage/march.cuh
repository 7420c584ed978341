// The stage kernel. In one pass over memory it projects the current velocity, advances it, and
// takes the divergence of the result, the CFL rate and the total momentum.
#pragma once

#include <array>
#include <variant>

#include "kernels/core/backend.hpp"
#include "kernels/gpu/merge.cuh"
#include "kernels/gpu/stage/fused_scalar.cuh"
#include "kernels/gpu/stage/tile_column.cuh"
#include "kernels/gpu/stage/tile_edges.hpp"
#include "kernels/gpu/streaming.cuh"

namespace squall::gpu {

// One thread's share of a tile's march along the slab axis. A cell of the tile that lies outside
// the slab is computed like any other, and its result is replaced by zero.
template <class Real, class Terms, class Shape>
class March {
 public:
  __device__ March(const Stage<Real>& stage, const Marches& marches, const Real* extra)
      : stage_(stage),
        grid_(stage.grid),
        own_(stage, marches, extra),
        dt_(static_cast<Real>(stage.control->clock.dt)) {
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r) {
      const Index cell = own_.cell(r, 0);
      const bool inside = own_.is_inside(r);
      open_[r] = {inside && !grid_.is_boundary_face(0, cell[0]),
                  inside && !grid_.is_boundary_face(1, cell[1]), inside};
      place_[r] = inside ? grid_.layout.strides.in_plane(cell[0], cell[1]) : 0;
      divergence_place_[r] = static_cast<int>(stage.divergence_order(cell));
    }
  }

  [[nodiscard]] __device__ auto fuse(const ScalarStage<Real>& scalar) const {
    const int k = own_.first_plane();
    return FusedScalar<Real, Terms::uniform_planes>(
        scalar, is_inside(0) ? own_.cell(0, k) : Index{0, 0, k}, is_inside(0));
  }

  // Takes one fused scalar, or none.
  template <class... FusedScalars>
  __device__ void run(FusedScalars... fused) {
    // Faces that no thread of this block computes stay zero; TileEdges adds them later.
    auto& faces = Column::shared().faces;
    for (unsigned n = threadIdx.x; n < faces.size(); n += Shape::threads) faces[n] = 0;
    own_.begin();
    for (int k = own_.first_plane(); k < own_.end_plane(); ++k) {
      const Values kept = load_kept(k);
      (fused.load(), ...);
      prefetch_buoyant(k + 2);
      prefetch_tables(k + 1);
      own_.await(k);
      add_plane_faces();
      own_.project_above(k);
      const Values next = advance(k, kept);
      store(k, next);
      (fused.advance(own_.stencil(0, k), dt_), ...);
    }
    (fused.finish(), ...);
    __syncthreads();
    add_plane_faces();
    store_divergence(own_.end_plane() - 1);
  }

  [[nodiscard]] __device__ ArgMax fastest() const {
    return ArgMax::of(rate_, grid_.label(own_.cell(rate_place_ % rows, rate_place_ / rows)));
  }
  [[nodiscard]] __device__ const Momentum& momentum() const { return momentum_; }

 private:
  using Column = TileColumn<Real, Stage<Real>, Terms::uniform_planes, Shape>;
  static constexpr int rows = Shape::rows_per_thread;
  using Values = std::array<std::array<Real, 3>, rows>;  // by row and component

  // Calls visit(r, c) for each row and component.
  template <class Visit>
  static __device__ void each_value(const Visit& visit) {
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r) {
      SQUALL_UNROLL
      for (int c = 0; c < 3; c += Shape::component_step) visit(r, c);
    }
  }

  [[nodiscard]] __device__ bool is_inside(int r) const { return open_[r][2]; }
  // A cell that overhangs the slab reads the tables of the first one beyond it.
  [[nodiscard]] __device__ Index readable_cell(int r, int k) const {
    const Index own = own_.cell(r, k);
    return {min(own[0], grid_.cells(0)), min(own[1], grid_.cells(1)), k};
  }
  [[nodiscard]] __device__ std::int64_t offset(int r, int k) const {
    return grid_.layout.strides.of_plane(k) + place_[r];
  }
  // The new velocity on the lower face along axis d < 2, of this thread's row r or the next cell.
  [[nodiscard]] __device__ Real& face(int d, int r, int next) const {
    return Column::shared()
        .faces[d * Shape::face_size + Column::column() + (d == 0 ? next : 0) +
               (Column::first_row() + r + (d == 1 ? next : 0)) * (Shape::width + 1)];
  }

  [[nodiscard]] __device__ Values load_kept(int k) const {
    Values kept{};
    if (stage_.kept[0] == nullptr) return kept;
    each_value([&](int r, int c) { kept[r][c] = load_once(stage_.kept[c] + offset(r, k)); });
    return kept;
  }

  // A buoyant scalar that the tile does not hold in shared memory is read through the cache.
  __device__ void prefetch_buoyant([[maybe_unused]] int k) const {
    if constexpr (Terms::forces == Forces::buoyancy && Shape::extra != ExtraField::scalar) {
      SQUALL_UNROLL
      for (int r = 0; r < rows; ++r) prefetch(stage_.equation.first_buoyant.field + offset(r, k));
    }
  }

  // Only a table over the whole slab misses the cache.
  __device__ void prefetch_tables([[maybe_unused]] int k) const {
    if constexpr (Terms::has_products) {
      if (!stage_.equation.has_whole_tables) return;
      each_value([&](int r, int c) {
        const SumOfProducts& sum = stage_.equation.forcing[c];
        SQUALL_NO_UNROLL
        for (int n = 0; n < sum.first_drag && is_inside(r); ++n) {
          prefetch(sum.terms[n].second.values + sum.terms[n].second.offset(own_.cell(r, k)));
        }
      });
    }
  }

  __device__ void write(const Components<Real>& field, int k, const Values& values) const {
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (!is_inside(r)) continue;
      SQUALL_UNROLL
      for (int c = 0; c < 3; c += Shape::component_step)
        store_once(field[c] + offset(r, k), values[r][c]);
    }
  }

  __device__ Values advance(int k, const Values& kept) {
    const Spacing<Real> across_planes = own_.along_march(k);
    const bool plane_open = !grid_.is_boundary_face(2, k);
    Values increment{};
    Values next{};
    each_value([&](int r, int c) {
      const Spacings<Real> spacing{own_.in_plane(0, r), own_.in_plane(1, r), across_planes};
      const auto u = own_.stencil(r, k);
      const Index cell = readable_cell(r, k);
      if (c == 0) note_rate(Terms::rate(grid_, stage_.equation, u, spacing, cell), r, k);
      increment[r][c] = dt_ * Terms::tendency(grid_, stage_.equation, u, spacing, c, cell);
    });
    if constexpr (Terms::has_products) add_products(k, increment);
    each_value([&](int r, int c) {
      const Real blended =
          stage_.weights(own_.stencil(r, k)(c, here()), increment[r][c], kept[r][c]);
      next[r][c] = open_[r][c] && (c != 2 || plane_open) ? blended : 0;
    });
    if (stage_.increment[0] != nullptr) write(stage_.increment, k, increment);
    if (stage_.sums_momentum) {
      each_value([&](int r, int c) {
        momentum_[c] +=
            next[r][c] * volume<Real>({own_.in_plane(0, r), own_.in_plane(1, r), across_planes}, c);
      });
    }
    return next;
  }

  // Apart from the transport, whose loads and arithmetic these loops would keep from overlapping.
  __device__ void add_products(int k, Values& increment) const {
    SQUALL_UNROLL
    for (int c = 0; c < 3; c += Shape::component_step) {
      const SumOfProducts& sum = stage_.equation.forcing[c];
      SQUALL_NO_UNROLL
      for (int n = 0; n < sum.first_drag; ++n) {
        std::array<Real, rows> factors;
        SQUALL_UNROLL
        for (int r = 0; r < rows; ++r)
          factors[r] = static_cast<Real>(sum.terms[n](readable_cell(r, k)));
        SQUALL_UNROLL
        for (int r = 0; r < rows; ++r) {
          increment[r][c] +=
              dt_ * factors[r] * sum.terms[n].template carried<Real>(own_.stencil(r, k), c);
        }
      }
    }
  }

  __device__ void note_rate(Real rate, int r, int k) {
    const std::uint32_t magnitude = magnitude_bits(rate);
    if (!is_inside(r) || magnitude < rate_) return;
    rate_ = magnitude;
    rate_place_ = k * rows + r;
  }

  // Stores plane k. Its faces along the slab axis complete the divergence of plane k - 1, and start
  // that of plane k.
  __device__ void store(int k, const Values& next) {
    write(stage_.next, k, next);
    each_value([&](int r, int c) {
      if (c < 2) face(c, r, 0) = next[r][c];
      if (c == 2)
        add_outflow<Real>(divergence_[r], 0, next[r][2], own_.along_march(k).inv_width_below);
    });
    if (k > own_.first_plane()) store_divergence(k - 1);
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r)
      divergence_[r] = outflow<Real>(next[r][2], 0, own_.along_march(k).inv_width);
  }

  // Adds axes 0 and 1 to the divergence. The whole block must have stored the plane first.
  __device__ void add_plane_faces() {
    each_value([&](int r, int d) {
      if (d == 2) return;
      add_outflow(divergence_[r], face(d, r, 0), face(d, r, 1), own_.in_plane(d, r).inv_width);
    });
  }

  __device__ void store_divergence(int k) const {
    Real* plane = stage_.divergence + stage_.divergence_order.strides.of_plane(k);
    SQUALL_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (is_inside(r)) plane[divergence_place_[r]] = divergence_[r];
    }
  }

  const Stage<Real>& stage_;
  const Grid<Real>& grid_;
  Column own_;
  Real dt_;
  std::array<std::array<bool, 3>, rows> open_;  // by component: in the slab, off the boundary
  std::array<int, rows> place_;                 // the offset within a plane of a field
  std::array<int, rows> divergence_place_;
  std::array<Real, rows> divergence_{};  // partial sum, for the last plane stored
  std::uint32_t rate_ = 0;
  int rate_place_ = 0;
  Momentum momentum_{};
};

template <class Real>
__device__ const Real* extra_field(const Stage<Real>& stage, std::monostate /*no_scalar*/) {
  return stage.equation.eddy_viscosity;
}

template <class Real>
__device__ const Real* extra_field(const Stage<Real>& /*stage*/, const ScalarStage<Real>& scalar) {
  return scalar.current;
}

// `scalar` is the fused scalar's ScalarStage if Shape holds one, else std::monostate.
template <class Real, class Terms, class Shape, class Scalar>
__global__ void __launch_bounds__(Shape::threads, Shape::resident_blocks)
    stage_kernel(const Marches marches, const __grid_constant__ Stage<Real> stage,
                 const __grid_constant__ Scalar scalar, Momentum* block_momentum) {
  follow_previous_kernel();
  March<Real, Terms, Shape> march(stage, marches, extra_field(stage, scalar));
  if constexpr (Shape::extra == ExtraField::scalar) {
    march.run(march.fuse(scalar));
  } else {
    march.run();
  }

  const ArgMax fastest = merge_block<Shape::threads>(march.fastest());
  if (threadIdx.x == 0) stage.control->rates.flow[stage.number].merge_shared(fastest);
  if (!stage.sums_momentum) return;
  const Momentum momentum = merge_block<Shape::threads>(march.momentum());
  if (threadIdx.x == 0) block_momentum[marches.first_block + blockIdx.x] = momentum;
}

// Returns how it has cut the slab. `block_momentum` has room for most_marches().
template <class Terms, class Shape, class Real, class Scalar = std::monostate>
Marches launch_stage(const Queue& queue, const Stage<Real>& stage, Momentum* block_momentum,
                     const SendEnds& send_ends, const Scalar& scalar = {}) {
  static_assert(Terms::radius == Shape::radius);
  // The rounding of a sum over the marches must not depend on concurrent cases.
  const Card share{stage.sums_momentum ? queue.multiprocessors : queue.own_multiprocessors(),
                   queue.shared_bytes};
  const Marches marches = Marches::of<Shape>(stage.grid.layout.cells, share, bool{send_ends});
  const auto kernel = stage_kernel<Real, Terms, Shape, Scalar>;
  Marches rest = marches;
  rest.first_block =
      marches.rim > 0 ? marches.count[0] * marches.count[1] * marches.rims() : marches.blocks();
  launch_marches<Shape>(queue, kernel, marches, rest.first_block, stage, scalar, block_momentum);
  if (send_ends) send_ends();
  if (marches.rim > 0)
    launch_marches<Shape>(queue, kernel, rest, marches.blocks(), stage, scalar, block_momentum);
  if (stage.sums_momentum)
    merge_blocks(queue, block_momentum, marches.blocks(), &stage.control->momentum);
  return marches;
}

}  // namespace squall::gpu

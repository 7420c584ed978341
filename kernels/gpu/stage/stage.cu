#include "kernels/gpu/stage/stage.hpp"

#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/stage/march.cuh"

namespace squall::gpu {

template <class Real>
TiledStage<Real>::TiledStage(Storage& storage, const Layout& layout)
    : queue_(queue_of(storage.device())),
      block_momentum_(
          storage.allocate<Momentum>(most_marches<Real>(layout.cells, queue_.multiprocessors))) {}

template <class Real>
template <class Terms, class Shape, class Scalar>
void TiledStage<Real>::march(const Stage<Real>& stage, const Scalar& scalar) {
  // The rounding of a sum over the marches must not depend on concurrent cases.
  marches_ = Marches::of<Shape>(stage.grid.layout.cells, stage.sums_momentum
                                                             ? queue_.multiprocessors
                                                             : queue_.own_multiprocessors());
  launch_marches<Shape>(queue_, stage_kernel<Real, Terms, Shape, Scalar>, marches_, stage, scalar,
                        block_momentum_);
  if (stage.sums_momentum) {
    merge_blocks(queue_, block_momentum_, marches_.blocks(), &stage.control->momentum);
  }
}

template <class Real>
void TiledStage<Real>::advance(const Stage<Real>& stage) {
  with_terms(stage.grid, stage.equation, [&]<class Terms>(Terms) {
    if constexpr (Terms::dimensions == 2) {
      if constexpr (Terms::uniform_planes && Terms::forces == Forces::constant) {
        if (suits_wide_tiles(stage.grid, queue_.multiprocessors))
          return march<Terms, WideTile<Real>>(stage);
      }
      march<Terms, Tile2d<Real>>(stage);
    } else if constexpr (Terms::eddy_viscous) {
      march<Terms, SmallTile<Real, ExtraField::eddy_viscosity>>(stage);
    } else if constexpr (!Terms::uniform_planes) {
      march<Terms, SmallTile<Real>>(stage);  // two rows a thread would run out of registers
    } else if (suits_large_tiles(stage.grid, queue_.multiprocessors, queue_.shared_bytes)) {
      march<Terms, LargeTile<Real>>(stage);
    } else {
      march<Terms, SmallTile<Real>>(stage);
    }
  });
}

template <class Real>
void TiledStage<Real>::advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar) {
  using Shape = SmallTile<Real, ExtraField::scalar>;
  with_terms(stage.grid, stage.equation, [&]<class Terms>(Terms) {
    constexpr bool lifts = Terms::forces == Forces::buoyancy;
    if constexpr (Terms::dimensions == 3 && !Terms::eddy_viscous &&
                  (lifts || Terms::forces == Forces::constant)) {
      // The buoyant scalar is read from the tile, so it must be the fused one.
      if (!scalar.has_extras() && lifts == (scalar.buoyancy > 0) &&
          fits<Shape>(queue_.shared_bytes)) {
        return march<Terms, Shape>(stage, scalar);
      }
    }
    advance_scalar(queue_, scalar);
    advance(stage);
  });
}

template <class Real>
void TiledStage<Real>::add_tile_edges(const Stage<Real>& stage) const {
  const AddTileEdges<Real> kernel{edges(stage), stage.divergence, stage.divergence_order};
  launch(queue_, kernel.region(), kernel);
}

template class TiledStage<float>;
template class TiledStage<double>;

}  // namespace squall::gpu

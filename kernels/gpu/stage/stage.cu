#include "kernels/gpu/stage/stage.hpp"

#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/stage/march.cuh"

namespace squall::gpu {
namespace {

// The divergence as a march leaves it, added up in the same order.
template <class Real>
struct RetakeWithoutEdges {
  Stage<Real> stage;
  TileEdges<Real> edges;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const auto lower = [&](int d) { return stage.next[d][stage.grid.offset(cell)]; };
    const auto upper = [&](int d) {
      return edges.missing_face(d, cell) == nullptr ? upper_face(stage, d, cell) : 0;
    };
    const auto inv_width = [&](int d) { return stage.grid.axis[d].inv_width[cell[d]]; };
    Real sum = outflow<Real>(lower(2), 0, inv_width(2));
    add_outflow<Real>(sum, lower(0), upper(0), inv_width(0));
    if (stage.grid.spans(1)) add_outflow<Real>(sum, lower(1), upper(1), inv_width(1));
    add_outflow<Real>(sum, 0, upper(2), inv_width(2));
    stage.divergence[stage.divergence_order(cell)] = sum;
  }
};

}  // namespace

template <class Real>
TiledStage<Real>::TiledStage(Storage& storage, const Layout& layout)
    : queue_(queue_of(storage.device())),
      block_momentum_(storage.allocate<Momentum>(most_marches<Real>(layout.cells, queue_))) {}

template <class Real>
template <class Terms, class Shape, class Scalar>
void TiledStage<Real>::march(const Stage<Real>& stage, const SendEnds& send_ends,
                             const Scalar& scalar) {
  marches_ = launch_stage<Terms, Shape>(queue_, stage, block_momentum_, send_ends, scalar);
}

template <class Real>
void TiledStage<Real>::advance(const Stage<Real>& stage, const SendEnds& send_ends) {
  if (stage.grid.layout.radius == 2) return advance_wide(stage, send_ends);
  with_terms(stage.grid, stage.equation, [&]<class Terms>(Terms) {
    if constexpr (Terms::dimensions == 2) {
      if constexpr (Terms::uniform_planes && Terms::forces == Forces::constant) {
        if (suits_wide_tiles(stage.grid, queue_.multiprocessors))
          return march<Terms, WideTile<Real>>(stage, send_ends);
      }
      march<Terms, Tile2d<Real>>(stage, send_ends);
    } else if constexpr (Terms::eddy_viscous) {
      march<Terms, SmallTile<Real, ExtraField::eddy_viscosity>>(stage, send_ends);
    } else if constexpr (!Terms::uniform_planes) {
      march<Terms, SmallTile<Real>>(stage,
                                    send_ends);  // two rows a thread would run out of registers
    } else if (suits_large_tiles(stage.grid, queue_)) {
      march<Terms, LargeTile<Real>>(stage, send_ends);
    } else {
      march<Terms, SmallTile<Real>>(stage, send_ends);
    }
  });
}

template <class Real>
void TiledStage<Real>::advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar,
                               const SendEnds& send_ends) {
  using Shape = SmallTile<Real, ExtraField::scalar>;
  with_terms(stage.grid, stage.equation, [&]<class Terms>(Terms) {
    constexpr bool lifts = Terms::forces == Forces::buoyancy;
    if constexpr (Terms::dimensions == 3 && !Terms::eddy_viscous && Terms::forces != Forces::any) {
      // The buoyant scalar is read from the tile, so it must be the fused one.
      if (stage.grid.layout.radius == 1 && !scalar.has_extras() && lifts == (scalar.buoyancy > 0) &&
          fits<Shape>(queue_.shared_bytes)) {
        return march<Terms, Shape>(stage, send_ends, scalar);
      }
    }
    advance_scalar(queue_, scalar);
    advance(stage, send_ends);
  });
}

template <class Real>
void TiledStage<Real>::add_tile_edges(const Stage<Real>& stage) const {
  const AddTileEdges<Real> kernel{edges(stage), stage.divergence, stage.divergence_order};
  launch(queue_, kernel.region(), kernel);
}

template <class Real>
void TiledStage<Real>::retake_divergence(const Stage<Real>& stage, const Region& region) const {
  launch(queue_, region, RetakeWithoutEdges<Real>{stage, edges(stage)});
}

template class TiledStage<float>;
template class TiledStage<double>;

}  // namespace squall::gpu

// The stage kernel for a stencil of radius 2, compiled apart from that of radius 1.
#include "kernels/gpu/stage/march.cuh"
#include "kernels/gpu/stage/stage.hpp"

namespace squall::gpu {

template <class Real>
void TiledStage<Real>::advance_wide(const Stage<Real>& stage, const SendEnds& send_ends) {
  const auto in_tiles = [&]<class Terms, class Shape>(Terms, Shape) {
    if (!fits<Shape>(queue_.shared_bytes)) return false;
    marches_ = launch_stage<Terms, Shape>(queue_, stage, block_momentum_, send_ends);
    return true;
  };
  bool has_run = false;
  with_wide_terms(stage.grid, stage.equation, [&]<class Terms>(Terms terms) {
    if constexpr (Terms::dimensions == 2) {
      has_run = in_tiles(terms, Radius2Tile2d<Real>{});
    } else if constexpr (Terms::reach == Reach::wide) {
      has_run = in_tiles(terms, TallRadius2Tile<Real>{});
    } else if constexpr (Terms::reach == Reach::damped) {
      using Shape = std::conditional_t<Terms::eddy_viscous, DampedEddyTile<Real>, DampedTile<Real>>;
      has_run = in_tiles(terms, Shape{});
    } else if constexpr (Terms::forces == Forces::any) {
      has_run = in_tiles(terms, Radius2Tile<Real, 2>{});  // which waits for the cache the most
    } else {
      has_run = in_tiles(terms, Radius2Tile<Real>{});
    }
  });
  static_assert(fits<NarrowRadius2Tile<Real>>(shared_bytes_of_oldest_card));
  if (!has_run)
    in_tiles(Terms<3, false, Forces::any, true, Reach::wide_damped>{}, NarrowRadius2Tile<Real>{});
}

template void TiledStage<float>::advance_wide(const Stage<float>&, const SendEnds&);
template void TiledStage<double>::advance_wide(const Stage<double>&, const SendEnds&);

}  // namespace squall::gpu

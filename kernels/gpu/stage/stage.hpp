// Launches the stage kernel with the tiles that suit the slab and the card.
#pragma once

#include <variant>

#include "kernels/core/storage.hpp"
#include "kernels/gpu/runtime.hpp"
#include "kernels/gpu/stage/tile_edges.hpp"
#include "kernels/scalar/stage.hpp"

namespace squall::gpu {

template <class Real>
class TiledStage {
 public:
  TiledStage(Storage& storage, const Layout& layout);

  void advance(const Stage<Real>& stage);
  // In one kernel, where it can.
  void advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar);
  // Of the last advance().
  [[nodiscard]] TileEdges<Real> edges(const Stage<Real>& stage) const { return {stage, marches_}; }

 private:
  template <class Terms, class Shape, class Scalar = std::monostate>
  void march(const Stage<Real>& stage, const Scalar& scalar = {});

  Queue queue_;
  Momentum* block_momentum_;
  Marches marches_{};
};

}  // namespace squall::gpu

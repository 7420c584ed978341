// The GPU's kernels for the stencils of a step. Each marches along the slab axis.
#pragma once

#include <variant>

#include "kernels/core/backend.hpp"
#include "kernels/gpu/runtime.hpp"
#include "kernels/gpu/stage/tile_edges.hpp"

namespace squall::gpu {

// Launches the stage kernel with the tiles that suit the slab and the card.
template <class Real>
class TiledStage {
 public:
  TiledStage(Storage& storage, const Layout& layout);

  void advance(const Stage<Real>& stage, const SendEnds& send_ends);
  // In one kernel, if the scalar can be fused.
  void advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar,
               const SendEnds& send_ends);
  // The faces that the last advance() left out of the divergence.
  [[nodiscard]] TileEdges<Real> edges(const Stage<Real>& stage) const {
    return {stage.grid, read_only(stage.next), marches_};
  }
  void add_tile_edges(const Stage<Real>& stage) const;
  // Without those faces.
  void retake_divergence(const Stage<Real>& stage, const Region& region) const;

 private:
  void advance_wide(const Stage<Real>& stage, const SendEnds& send_ends);
  template <class Terms, class Shape, class Scalar = std::monostate>
  void march(const Stage<Real>& stage, const SendEnds& send_ends, const Scalar& scalar = {});

  Queue queue_;
  Momentum* block_momentum_;
  Marches marches_{};
};

template <class Real>
void advance_scalar(const Queue& queue, const ScalarStage<Real>& stage);
template <class Real>
void find_eddy_viscosity(const Queue& queue, const EddyModel<Real>& model);
// Projects the interior in the same pass, and waits for the result.
template <class Real>
FlowSums reduce_flow(const Context& context, const FlowReduction<Real>& reduction);

}  // namespace squall::gpu

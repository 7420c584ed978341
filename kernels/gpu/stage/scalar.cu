// A scalar's stage in a kernel of its own, whose threads find their neighbours in the cache.
#include <algorithm>
#include <cstdint>

#include "kernels/gpu/stage/fused_scalar.cuh"
#include "kernels/gpu/stage/stage.hpp"

namespace squall::gpu {
namespace {

template <class Real, class Terms>
struct MarchScalar {
  static constexpr int resident_blocks =
      Terms::flux <= Flux::central && Terms::uniform_planes ? 3 : 2;

  ScalarStage<Real> stage;
  int length;  // planes

  SQUALL_INLINE void operator()(const Index& launched) const {
    const auto dt = static_cast<Real>(stage.control->clock.dt);
    const int first = launched[2] * length;
    const int end = std::min(first + length, stage.grid.cells(2));
    ScalarUpdate<Real> update(stage);
    ScalarFace<Real> below = Terms::face(stage, 2, {launched[0], launched[1], first});
    for (int k = first; k < end; ++k) {
      const Index cell{launched[0], launched[1], k};
      if (k + 1 < end) prefetch_for(shifted(cell, 2, 1));
      const Real kept = update.load_kept(cell);
      const ScalarFace<Real> above = Terms::face(stage, 2, shifted(cell, 2, 1));
      const ScalarChange<Real> change =
          Terms::change(stage, cell, scalar_source(stage, cell), [&](int d, int side) {
            if (d == 2) return side == 0 ? below : above;
            return Terms::face(stage, d, shifted(cell, d, side));
          });
      below = above;
      update.store(cell, stage.current[stage.grid.offset(cell)], kept, dt, change);
    }
    update.finish(launched);
  }

  // Prefetches the values that this cell is the first of its march to read.
  SQUALL_INLINE void prefetch_for(const Index& cell) const {
    const std::int64_t at = stage.grid.offset(cell);
    const std::int64_t above = at + stage.grid.layout.strides.plane;
    prefetch(stage.flow.velocity[0] + at);
    if (stage.grid.spans(1)) prefetch(stage.flow.velocity[1] + at);
    prefetch(stage.flow.velocity[2] + above);
    prefetch(stage.flow.potential + above);
    prefetch(stage.current + above + stage.grid.layout.strides.plane);
    if (stage.kept != nullptr) prefetch(stage.kept + at);
  }
};

}  // namespace

template <class Real>
void advance_scalar(const Queue& queue, const ScalarStage<Real>& stage) {
  constexpr std::int64_t threads_to_fill = 4096;  // a multiprocessor, a few times over
  const Box slab = stage.grid.layout.interior();
  const auto length = static_cast<int>(std::clamp<std::int64_t>(
      volume(slab.high) / (threads_to_fill * queue.multiprocessors), 1, 16));
  with_terms(stage, [&]<class Terms>(Terms) {
    launch(queue, slab.with(2, 0, divide_up(slab.high[2], length)),
           MarchScalar<Real, Terms>{stage, length});
  });
}

template void advance_scalar(const Queue&, const ScalarStage<float>&);
template void advance_scalar(const Queue&, const ScalarStage<double>&);

}  // namespace squall::gpu

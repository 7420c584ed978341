// The GPU's back end: tiled kernels, our own FFT, cuFFT and cuBLAS, all on the device's stream.
#include <algorithm>

#include "kernels/gpu/fft/planes.hpp"
#include "kernels/gpu/fft/transforms.hpp"
#include "kernels/gpu/stage/stage.hpp"
#include "kernels/gpu/tridiagonal/blocks.hpp"

namespace squall::gpu {
namespace {

template <class Real>
class GpuBackend final : public Backend<Real> {
 public:
  GpuBackend(Storage& storage, const Layout& layout)
      : storage_(storage),
        queue_(queue_of(storage.device())),
        stage_(storage, layout),
        host_accumulators_(storage.device().allocate_host(
            std::max(most_reduction_blocks, most_marches<Real>(layout.cells, queue_)) *
            largest_accumulator)),
        context_{queue_, storage.allocate<std::byte>(most_reduction_blocks * largest_accumulator),
                 host_accumulators_.get()},
        transforms_(storage) {
    this->gpu_ = &context_;
  }

  void advance(const Stage<Real>& stage, const ScalarStage<Real>* scalar,
               const SendEnds& send_ends) override {
    scalar == nullptr ? stage_.advance(stage, send_ends)
                      : stage_.advance(stage, *scalar, send_ends);
  }
  void finish_divergence(const Stage<Real>& stage) override { stage_.add_tile_edges(stage); }
  void retake_divergence(const Stage<Real>& stage, const Region& region) override {
    stage_.retake_divergence(stage, region);
  }
  void advance(const ScalarStage<Real>& stage) override { advance_scalar(queue_, stage); }

  [[nodiscard]] bool projects_in_place() const override { return false; }
  [[nodiscard]] bool wraps_rows(const Grid<Real>& grid) const override {
    return tiles_wrap_rows(grid);
  }

  void find_eddy_viscosity(const EddyModel<Real>& model) override {
    gpu::find_eddy_viscosity(queue_, model);
  }
  FlowSums reduce_flow(const FlowReduction<Real>& reduction) override {
    this->for_each(reduction.grid.layout.halo(), reduction.projection());
    return gpu::reduce_flow(context_, reduction);
  }

  void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) override {
    solve_lines(queue_, lines, pass);
  }
  void solve(const SolveDiffusion<Real>& lines, bool adds_diffusion) override {
    solve_diffusion(queue_, lines, adds_diffusion);
  }

  Transform<Real> plan(const FourierPlan& plan) override { return transforms_.fourier<Real>(plan); }
  Transform<Real> plan(const ProductPlan<Real>& plan) override { return transforms_.product(plan); }
  RealModesTransform<Real> plan(const RealModesPlan& plan) override {
    PlaneTransform<Real> run = plan_fixed_lengths<Real>(storage_, plan);
    if (!run) run = plan_any_lengths<Real>(storage_, plan);
    if (!run) return {};
    return [this, run](Real* from, Real* to, const Unfinished<Real>& divergence) {
      run(from, to, divergence ? stage_.edges(*divergence) : TileEdges<Real>{});
    };
  }

 private:
  Storage& storage_;
  Queue queue_;
  TiledStage<Real> stage_;
  Memory host_accumulators_;
  Context context_;
  Transforms transforms_;
};

}  // namespace

template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout) {
  return std::make_unique<GpuBackend<Real>>(storage, layout);
}

template std::unique_ptr<Backend<float>> make_backend(Storage&, const Layout&);
template std::unique_ptr<Backend<double>> make_backend(Storage&, const Layout&);

}  // namespace squall::gpu

#include "kernels/gpu/backend.hpp"

#include "kernels/gpu/fft/planes.hpp"
#include "kernels/gpu/fft/transforms.hpp"
#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/reduction.hpp"
#include "kernels/gpu/stage/eddy_viscosity.hpp"
#include "kernels/gpu/stage/scalar.hpp"
#include "kernels/gpu/stage/stage.hpp"
#include "kernels/gpu/statistics.hpp"
#include "kernels/gpu/tridiagonal/blocks.hpp"
#include "kernels/gpu/tridiagonal/solve.hpp"

namespace squall::gpu {
namespace {

template <class Kernel>
void dispatch(const Queue& queue, const Region& region, const Kernel& kernel) {
  launch(queue, region, kernel);
}

template <class Real, SubgridModel Model>
void dispatch(const Queue& queue, const Region& /*slab*/,
              const FindEddyViscosity<Real, Model>& model) {
  find_eddy_viscosity(queue, model);
}

template <class Real>
class GpuBackend final : public Backend<Real> {
 public:
  GpuBackend(Storage& storage, const Layout& layout)
      : storage_(storage),
        queue_(queue_of(storage.device())),
        rows_(layout.cells[slab_axis]),
        stage_(storage, layout),
        reducer_(storage, layout),
        transforms_(storage) {}

  void for_each(const Region& region, const CellKernel<Real>& kernel) override {
    std::visit([&](const auto& chosen) { dispatch(queue_, region, chosen); }, kernel);
  }
  void run(const Region& region, const StatisticsKernel<Real>& kernel) override {
    run_statistics(queue_, region, kernel);
  }

  void advance(const Stage<Real>& stage) override { stage_.advance(stage); }
  void finish_divergence(const Stage<Real>& stage) override {
    const AddTileEdges<Real> edges{stage_.edges(stage), stage.divergence, stage.divergence_order};
    launch(queue_, edges.region(), edges);
  }
  void advance(const ScalarStage<Real>& stage) override { advance_scalar(queue_, stage); }
  void advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar) override {
    stage_.advance(stage, scalar);
  }

  [[nodiscard]] bool projects_in_place() const override { return false; }
  [[nodiscard]] bool wraps_rows(const Grid<Real>& grid) const override {
    return tiles_wrap_rows(grid);
  }

  [[nodiscard]] int rows_per_piece() const override { return gpu::rows_per_piece(rows_); }
  void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) override {
    solve_lines(queue_, lines, pass);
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
  void run_reduction(const Reduction<Real>& reduction, void* sums) override {
    reducer_.to_host(reduction, sums);
  }
  void run_step_reduction(const StepReduction<Real>& reduction, void* sums) override {
    reducer_.to_device(reduction, sums);
  }

  Storage& storage_;
  Queue queue_;
  int rows_;
  TiledStage<Real> stage_;
  Reducer reducer_;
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

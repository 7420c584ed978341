#include "kernels/gpu/backend.hpp"

#include "kernels/gpu/eddies.hpp"
#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/line_blocks.hpp"
#include "kernels/gpu/lines.hpp"
#include "kernels/gpu/planes.hpp"
#include "kernels/gpu/scalar.hpp"
#include "kernels/gpu/stage.hpp"
#include "kernels/gpu/statistics.hpp"
#include "kernels/gpu/survey.hpp"
#include "kernels/gpu/transforms.hpp"

namespace squall::gpu {
namespace {

template <class Kernel>
void dispatch(const Queue& queue, const Region& region, const Kernel& kernel) {
  launch(queue, region, kernel);
}

template <class Real, SubgridModel Model>
void dispatch(const Queue& queue, const Region& /*slab*/,
              const FindEddyViscosity<Real, Model>& model) {
  find_eddies(queue, model);
}

template <class Real>
class GpuBackend final : public Backend<Real> {
 public:
  GpuBackend(Storage& storage, const Layout& layout)
      : storage_(storage),
        queue_(queue_of(storage.device())),
        rows_(layout.cells[slab_axis]),
        stage_(storage, layout),
        surveyor_(storage, layout),
        transforms_(storage) {}

  void for_each(const Region& region, const CellKernel<Real>& kernel) override {
    std::visit([&](const auto& chosen) { dispatch(queue_, region, chosen); }, kernel);
  }
  void run(const Region& region, const StatisticsKernel<Real>& kernel) override {
    run_statistics(queue_, region, kernel);
  }

  void advance(const Stage<Real>& stage) override { stage_.advance(stage); }
  void finish_divergence(const Stage<Real>& stage) override {
    const CloseSeams<Real> seams{stage_.seams(stage), stage.divergence, stage.divergence_order};
    launch(queue_, seams.region(), seams);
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
  void solve(const Lines<Real>& lines, LinePass pass) override { solve_lines(queue_, lines, pass); }

  Transform<Real> plan(const FourierPlan& plan) override { return transforms_.fourier<Real>(plan); }
  Transform<Real> plan(const ProductPlan<Real>& plan) override { return transforms_.product(plan); }
  RealModesTransform<Real> plan(const RealModesPlan& plan) override {
    SeamedTransform<Real> run = plan_fixed_lengths<Real>(storage_, plan);
    if (!run) run = plan_any_lengths<Real>(storage_, plan);
    if (!run) return {};
    return [this, run](Real* from, Real* to, const Unfinished<Real>& divergence) {
      run(from, to, divergence ? stage_.seams(*divergence) : Seams<Real>{});
    };
  }

 private:
  void run_survey(const Survey<Real>& survey, void* tally) override {
    surveyor_.to_host(survey, tally);
  }
  void run_step_survey(const StepSurvey<Real>& survey, void* tally) override {
    surveyor_.to_device(survey, tally);
  }

  Storage& storage_;
  Queue queue_;
  int rows_;
  TiledStage<Real> stage_;
  Surveyor surveyor_;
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

#include "kernels/cpu/backend.hpp"

#include <vector>

#include "kernels/cpu/cosine.hpp"
#include "kernels/cpu/diffusion.hpp"
#include "kernels/cpu/eddy_viscosity.hpp"
#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/pressure_lines.hpp"
#include "kernels/cpu/reduction.hpp"
#include "kernels/cpu/scalar.hpp"
#include "kernels/cpu/stage.hpp"
#include "kernels/cpu/statistics.hpp"
#include "kernels/cpu/transforms.hpp"

namespace squall::cpu {
namespace {

template <class Real>
class CpuBackend final : public Backend<Real> {
 public:
  explicit CpuBackend(const Layout& layout)
      : rows_(layout.cells[slab_axis]), row_momentum_(row_count(layout.interior())) {}

  void for_each(const Region& region, const CellKernel<Real>& kernel) override {
    std::visit([&](const auto& chosen) { cpu::for_each(region, chosen); }, kernel);
  }
  void run(const Region& region, const StatisticsKernel<Real>& kernel) override {
    run_statistics(region, kernel);
  }

  void advance(const Stage<Real>& stage) override { cpu::advance(stage, std::span(row_momentum_)); }
  void finish_divergence(const Stage<Real>& stage) override { cpu::finish_divergence(stage); }
  void advance(const ScalarStage<Real>& stage) override { advance_scalar(stage); }
  void advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar) override {
    advance(scalar);
    advance(stage);
  }

  [[nodiscard]] bool projects_in_place() const override { return true; }
  [[nodiscard]] bool wraps_rows(const Grid<Real>& /*grid*/) const override { return false; }

  [[nodiscard]] int rows_per_piece() const override { return rows_; }
  void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) override {
    solve_lines(lines, pass);
  }

  Transform<Real> plan(const FourierPlan& plan) override { return plan_fourier<Real>(plan); }
  Transform<Real> plan(const ProductPlan<Real>& plan) override { return plan_product(plan); }
  RealModesTransform<Real> plan(const RealModesPlan& /*plan*/) override { return {}; }

 private:
  void run_reduction(const Reduction<Real>& reduction, void* sums) override {
    reduce(reduction, sums);
  }
  void run_step_reduction(const StepReduction<Real>& reduction, void* sums) override {
    reduce(reduction, sums);
  }

  int rows_;
  std::vector<Momentum> row_momentum_;
};

}  // namespace

template <class Real>
std::unique_ptr<Backend<Real>> make_backend(const Layout& layout) {
  return std::make_unique<CpuBackend<Real>>(layout);
}

template std::unique_ptr<Backend<float>> make_backend(const Layout&);
template std::unique_ptr<Backend<double>> make_backend(const Layout&);

}  // namespace squall::cpu

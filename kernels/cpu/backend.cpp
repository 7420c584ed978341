// The CPU's back end: threaded, vectorised loops, with FFTW and BLAS.
#include <algorithm>
#include <vector>

#include "kernels/cpu/stage.hpp"
#include "kernels/cpu/transforms.hpp"
#include "kernels/cpu/tridiagonal.hpp"
#include "kernels/linear/diffusion_lines.hpp"

namespace squall::cpu {
namespace {

// Adjacent lines of the pressure equation, as solve_bundle() takes them.
template <class Real>
struct PressureBundle {
  static constexpr bool alike = false;

  const TridiagonalSystems<Real> lines;
  int first;
  int width;
  int rows = lines.rows;

  SQUALL_INLINE void prepare(int k) const {
    if (k + rows_ahead < rows) prefetch(&value(k + rows_ahead, 0), width);
  }
  [[nodiscard]] SQUALL_INLINE Segment<Real> first_row(int n) const { return row(0, n); }
  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int k, int n) const {
    return lines.row(k, lines.eigenvalue[column(n)], value(k, n));
  }
  [[nodiscard]] SQUALL_INLINE Real& value(int k, int n) const {
    return lines.values[lines.at(k, first) + n];
  }
  [[nodiscard]] SQUALL_INLINE EndValues<Real> close(const Segment<Real>& whole) const {
    return lines.close(whole);
  }
  [[nodiscard]] SQUALL_INLINE int column(int n) const { return first + n; }
};

template <class Real>
class CpuBackend final : public Backend<Real> {
 public:
  explicit CpuBackend(const Layout& layout) : row_momentum_(row_count(layout.interior())) {}

  void advance(const Stage<Real>& stage, const ScalarStage<Real>* scalar,
               const SendEnds& send_ends) override {
    if (scalar != nullptr) advance(*scalar);
    cpu::advance(stage, std::span(row_momentum_));
    if (send_ends) send_ends();
  }
  void finish_divergence(const Stage<Real>& stage) override { cpu::finish_divergence(stage); }
  void retake_divergence(const Stage<Real>& stage, const Region& region) override {
    cpu::for_each(region, RetakeDivergence<Real>{stage});
  }
  void advance(const ScalarStage<Real>& stage) override { advance_scalar(stage); }

  [[nodiscard]] bool projects_in_place() const override { return true; }
  [[nodiscard]] bool wraps_rows(const Grid<Real>& /*grid*/) const override { return false; }

  void find_eddy_viscosity(const EddyModel<Real>& model) override {
    cpu::find_eddy_viscosity(model);
  }
  FlowSums reduce_flow(const FlowReduction<Real>& reduction) override {
    cpu::for_each(reduction.grid.layout.with_halo(), reduction.projection());
    return cpu::reduce(reduction);
  }

  // Each line is one partition. Wide bundles read memory in long runs; narrow ones share few
  // columns among more threads.
  void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) override {
    const int width = lines.columns > 8192 ? wide_bundle : narrow_bundle;
#pragma omp parallel for schedule(static) if (lines.at(lines.rows, 0) > worth_threads)
    for (int first = 0; first < lines.columns; first += width) {
      solve_bundle(PressureBundle<Real>{lines, first, std::min(width, lines.columns - first)}, pass,
                   lines.partitions, lines.ends);
    }
    if (pass != TridiagonalPass::expand || lines.row_below == nullptr) return;
    for (int n = 0; n < lines.columns; ++n) lines.row_below[n] = lines.ends[n].low;
  }

  void solve(const SolveDiffusion<Real>& lines, bool adds_diffusion) override {
    if (adds_diffusion)
      cpu::for_each(lines.shape.box, AddDiffusion<Real>{lines.grid, lines.fields});
    cpu::for_each(lines.shape.box, lines);
  }

  Transform<Real> plan(const FourierPlan& plan) override { return plan_fourier<Real>(plan); }
  Transform<Real> plan(const ProductPlan<Real>& plan) override { return plan_product(plan); }
  RealModesTransform<Real> plan(const RealModesPlan& plan) override {
    const Transform<Real> run = plan_real_modes<Real>(plan);
    if (!run) return {};
    return [run](Real* from, Real* to, const Unfinished<Real>& divergence) {
      if (divergence) cpu::finish_divergence(*divergence);
      run(from, to);
    };
  }

 private:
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

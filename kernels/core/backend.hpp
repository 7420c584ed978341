// The operations that the solver is written in. Each device implements them over the same formulas.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "kernels/boundary/conditions.hpp"
#include "kernels/boundary/open_faces.hpp"
#include "kernels/boundary/outlets.hpp"
#include "kernels/core/initial.hpp"
#include "kernels/core/storage.hpp"
#include "kernels/diagnostics/integrals.hpp"
#include "kernels/diagnostics/sample.hpp"
#include "kernels/immersed/forcing.hpp"
#include "kernels/linear/cosine.hpp"
#include "kernels/linear/implicit_diffusion.hpp"
#include "kernels/linear/transform.hpp"
#include "kernels/linear/tridiagonal.hpp"
#include "kernels/momentum/projection.hpp"
#include "kernels/momentum/stage.hpp"
#include "kernels/scalar/conditions.hpp"
#include "kernels/scalar/stage.hpp"
#include "kernels/time/control.hpp"
#include "kernels/time/prediction.hpp"
#include "kernels/turbulence/eddy_viscosity.hpp"

namespace squall {

// The kernels that treat each cell by itself, as kernel(cell) or kernel(cell, number of its box).
// An entry in one of these lists compiles it for both devices.
// clang-format off
template <class Real>
using CellKernel = std::variant<
    BeginStep, HoldBulkFlow, PredictWallRate<Real>,
    PredictForcingRates<Real, false>, PredictForcingRates<Real, true>, PredictSourceRate<Real>,
    FillGhosts<Real, false>, FillGhosts<Real, true>, Project<Real>, RetakeDivergence<Real>,
    RestoreOrder<Real>, Twiddle<Real>, SolveReducedSystem<Real>,
    ImposeOpenFaces<Real>, ExtendOutflow<Real>,
    BalanceOutlets, AddOutletSpeeds<Real>, AddOutletPotential<Real>,
    CarryPressure<Real>, ImposeBodyVelocity<Real>, RetakeDivergenceAtBodies<Real>,
    FillScalarGhosts<Real>, ImposeBodyScalar<Real>,
    AddDiffusion<Real>, SolveDiffusion<Real>,
    FindEddyViscosity<Real, SubgridModel::smagorinsky>, FindEddyViscosity<Real, SubgridModel::wale>,
    FindEddyViscosity<Real, SubgridModel::vreman>,
    ClearEddyViscosityAtBodies<Real>, ModelWalls<Real>, FillEddyGhosts<Real>,
    SetInitialField<Real>, Sample<Real>, Scatter<Real>, Gather<Real>>;

// Surveys whose tally goes to the host, and those within a step, whose tally stays on the device.
template <class Real>
using Reduction = std::variant<
    FlowReduction<Real>, WallReduction<Real>,
    PressureReduction<Real>, OutletPressureReduction<Real>,
    LoadReduction<Real>, ScalarReduction<Real>, BoundaryFluxReduction<Real>, BodyFluxReduction<Real>>;
template <class Real>
using StepReduction = std::variant<
    PredictOpenFaces<Real>, OutletPressureReduction<Real>, MomentumReduction<Real>,
    WallDragReduction<Real>>;
// clang-format on

// One of the list in kernels/statistics/kernels.hpp, which few files need to read.
template <class Real>
struct StatisticsKernel;

// A stage that has left the last touches of its divergence to the pressure solve, if any.
template <class Real>
using Unfinished = std::optional<Stage<Real>>;

// If it is the first pass over a divergence, it can do the work of finish_divergence() on its way.
template <class Real>
using RealModesTransform =
    std::function<void(Real* from, Real* to, const Unfinished<Real>& divergence)>;

// Once planned, no operation allocates device memory, and only survey() waits for the device.
template <class Real>
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual void for_each(const Region& region, const CellKernel<Real>& kernel) = 0;
  virtual void run(const Region& region, const StatisticsKernel<Real>& kernel) = 0;

  template <class Chosen>
  Chosen::Accumulator reduce(const Chosen& chosen) {
    typename Chosen::Accumulator sums;
    run_reduction(chosen, &sums);
    return sums;
  }
  template <class Chosen>
  void reduce_into(Chosen::Accumulator* on_device, const Chosen& chosen) {
    run_step_reduction(chosen, on_device);
  }

  // The divergence is whole only after the second call, which needs the upper neighbour's face.
  virtual void advance(const Stage<Real>& stage) = 0;
  virtual void finish_divergence(const Stage<Real>& stage) = 0;
  virtual void advance(const ScalarStage<Real>& stage) = 0;
  // Both, from the same velocity, which a device may then read only once.
  virtual void advance(const Stage<Real>& stage, const ScalarStage<Real>& scalar) = 0;

  // Whether a Stage leaves its current velocity projected.
  [[nodiscard]] virtual bool projects_in_place() const = 0;
  // Whether a Stage does without the ghosts along axis 0.
  [[nodiscard]] virtual bool wraps_rows(const Grid<Real>& grid) const = 0;

  // The most rows that solve() takes as one piece.
  [[nodiscard]] virtual int rows_per_piece() const = 0;
  virtual void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) = 0;

  virtual Transform<Real> plan(const FourierPlan& plan) = 0;
  virtual Transform<Real> plan(const ProductPlan<Real>& plan) = 0;
  // Empty where a device has none for this mesh.
  virtual RealModesTransform<Real> plan(const RealModesPlan& plan) = 0;

 private:
  virtual void run_reduction(const Reduction<Real>& reduction, void* sums) = 0;
  virtual void run_step_reduction(const StepReduction<Real>& reduction, void* sums) = 0;
};

// The back end of the storage's device, for one slab.
template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout);

}  // namespace squall

// The operations that the solver is written in. Each device implements them over the same formulas.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "kernels/bodies.hpp"
#include "kernels/control.hpp"
#include "kernels/cosine.hpp"
#include "kernels/eddy_viscosity.hpp"
#include "kernels/ghosts.hpp"
#include "kernels/implicit.hpp"
#include "kernels/initial.hpp"
#include "kernels/lines.hpp"
#include "kernels/look_ahead.hpp"
#include "kernels/openings.hpp"
#include "kernels/outlets.hpp"
#include "kernels/projection.hpp"
#include "kernels/sample.hpp"
#include "kernels/scalar_conditions.hpp"
#include "kernels/scalar_stage.hpp"
#include "kernels/stage.hpp"
#include "kernels/storage.hpp"
#include "kernels/survey.hpp"
#include "kernels/transform.hpp"

namespace squall {

// The kernels that treat each cell by itself, as kernel(cell) or kernel(cell, number of its box).
// An entry in one of these lists compiles it for both devices.
// clang-format off
template <class Real>
using CellKernel = std::variant<
    BeginStep, HoldBulkFlow, LookAtWalls<Real>,
    LookAtForcing<Real, false>, LookAtForcing<Real, true>, LookAtSource<Real>,
    FillGhosts<Real, false>, FillGhosts<Real, true>, Project<Real>, RetakeDivergence<Real>,
    RestoreOrder<Real>, Twiddle<Real>, SolveChain<Real>,
    ImposeThroughflow<Real>, ExtendOutflow<Real>,
    FindTransfers, AddTransferSpeeds<Real>, AddTransferPotential<Real>,
    CarryPressure<Real>, HoldFlowAtBodies<Real>, RetakeDivergenceAtBodies<Real>,
    FillScalarGhosts<Real>, HoldScalarAtBodies<Real>,
    AddDiffusion<Real>, SweepDiffusion<Real>,
    FindEddyViscosity<Real, SubgridModel::smagorinsky>, FindEddyViscosity<Real, SubgridModel::wale>,
    FindEddyViscosity<Real, SubgridModel::vreman>,
    ClearEddiesAtBodies<Real>, ModelWalls<Real>, FillEddyGhosts<Real>,
    SetInitialField<Real>, Sample<Real>, Scatter<Real>, Gather<Real>>;

// Surveys whose tally goes to the host, and those within a step, whose tally stays on the device.
template <class Real>
using Survey = std::variant<
    FlowSurvey<Real>, WallSurvey<Real>,
    PressureSurvey<Real>, OutletPressureSurvey<Real>,
    LoadSurvey<Real>, ScalarSurvey<Real>, EndFluxSurvey<Real>, BodyFluxSurvey<Real>>;
template <class Real>
using StepSurvey = std::variant<
    ProposeThroughflow<Real>, OutletPressureSurvey<Real>, MomentumSurvey<Real>,
    WallDragSurvey<Real>>;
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
  Chosen::Tally survey(const Chosen& chosen) {
    typename Chosen::Tally tally;
    run_survey(chosen, &tally);
    return tally;
  }
  template <class Chosen>
  void survey_into(Chosen::Tally* on_device, const Chosen& chosen) {
    run_step_survey(chosen, on_device);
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
  virtual void solve(const Lines<Real>& lines, LinePass pass) = 0;

  virtual Transform<Real> plan(const FourierPlan& plan) = 0;
  virtual Transform<Real> plan(const ProductPlan<Real>& plan) = 0;
  // Empty where a device has none for this mesh.
  virtual RealModesTransform<Real> plan(const RealModesPlan& plan) = 0;

 private:
  virtual void run_survey(const Survey<Real>& survey, void* tally) = 0;
  virtual void run_step_survey(const StepSurvey<Real>& survey, void* tally) = 0;
};

// The back end of the storage's device, for one slab.
template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout);

}  // namespace squall

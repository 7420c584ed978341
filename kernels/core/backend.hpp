// The operations that the solver is written in. Each device implements them over the same formulas.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kernels/core/launcher.hpp"
#include "kernels/core/storage.hpp"
#include "kernels/diagnostics/integrals.hpp"
#include "kernels/linear/transform.hpp"
#include "kernels/linear/tridiagonal.hpp"
#include "kernels/scalar/stage.hpp"

namespace squall {

template <class Real>
struct EddyModel;
template <class Real>
struct SolveDiffusion;

// A stage whose divergence still lacks some faces, which the pressure solve is to add; or none.
template <class Real>
using Unfinished = std::optional<Stage<Real>>;

// As the first pass over a divergence, it can do the work of finish_divergence() on its way.
template <class Real>
using RealModesTransform =
    std::function<void(Real* from, Real* to, const Unfinished<Real>& divergence)>;

// Is called once a stage has queued the planes at the slab's two ends, as far as its stencil
// reaches. A back end may compute the other planes afterwards. Optional.
using SendEnds = std::function<void()>;

// The simple kernels of the Launcher, and those for which each device has tuned loops of its own.
// Once planned, no operation allocates device memory, and only reductions to the host wait.
template <class Real>
class Backend : public Launcher {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // The divergence is whole only after the second call, which needs the upper neighbour's face. A
  // scalar may go along, so that a device reads the velocity only once for both.
  virtual void advance(const Stage<Real>& stage, const ScalarStage<Real>* scalar,
                       const SendEnds& send_ends) = 0;
  virtual void finish_divergence(const Stage<Real>& stage) = 0;
  // Between those two: does what the first did for the divergence again, in a region amended since.
  virtual void retake_divergence(const Stage<Real>& stage, const Region& region) = 0;
  virtual void advance(const ScalarStage<Real>& stage) = 0;

  // Whether a Stage leaves its current velocity projected.
  [[nodiscard]] virtual bool projects_in_place() const = 0;
  // Whether a Stage does without the ghost cells along axis 0.
  [[nodiscard]] virtual bool wraps_rows(const Grid<Real>& grid) const = 0;

  // In the interior of the slab.
  virtual void find_eddy_viscosity(const EddyModel<Real>& model) = 0;
  [[nodiscard]] virtual FlowSums reduce_flow(const FlowReduction<Real>& reduction) = 0;

  virtual void solve(const TridiagonalSystems<Real>& lines, TridiagonalPass pass) = 0;
  // Of whole lines. With `adds_diffusion`, it first does the work of AddDiffusion; there must then
  // be no bodies, and no other implicit axis.
  virtual void solve(const SolveDiffusion<Real>& lines, bool adds_diffusion) = 0;

  virtual Transform<Real> plan(const FourierPlan& plan) = 0;
  virtual Transform<Real> plan(const ProductPlan<Real>& plan) = 0;
  // Empty where a device has none for this mesh.
  virtual RealModesTransform<Real> plan(const RealModesPlan& plan) = 0;
};

// The back end of the storage's device, for one slab.
template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout);

namespace cpu {
template <class Real>
std::unique_ptr<Backend<Real>> make_backend(const Layout& layout);
}
namespace gpu {
template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout);
}

}  // namespace squall

// One Runge-Kutta stage: what it reads and writes, on either device.
#pragma once

#include "kernels/linear/cosine.hpp"
#include "kernels/momentum/terms.hpp"
#include "kernels/time/control.hpp"

namespace squall {

// A stage's result is  current * u + tendency * dt du/dt + kept * k,  where k is what an earlier
// stage has kept: the step's first velocity, or an increment dt du/dt.
template <class Real>
struct StageWeights {
  Real current = 0;
  Real tendency = 0;
  Real kept = 0;

  // Weights that add up to 1 must still do so when rounded, or the flow gains in every step.
  template <class Rounded>
  [[nodiscard]] StageWeights<Rounded> rounded() const {
    const auto first = static_cast<Rounded>(current);
    return {first, static_cast<Rounded>(tendency),
            current + kept == 1 ? 1 - first : static_cast<Rounded>(kept)};
  }

  SQUALL_INLINE Real operator()(Real u, Real increment, Real kept_value) const {
    return current * u + (tendency * increment + kept * kept_value);
  }
};

template <class Real>
struct Stage {
  Grid<Real> grid;
  MomentumEquation<Real> equation;
  StageWeights<Real> weights;
  double fraction = 0;  // of the step, at which `current` holds

  // The velocity, with ghosts, is current - grad(potential), or `current` if there is no potential.
  // A back end may project `current` in place.
  Components<Real> current{};
  const Real* potential = nullptr;
  Components<const Real> kept{};  // optional; may be `next`

  Components<Real> next{};
  Components<Real> increment{};  // optional: receives dt * du/dt
  Real* divergence = nullptr;    // of `next`; no ghosts
  TransformOrder divergence_order;

  // The stage reads the clock and the bulk correction, raises rates.flow[number], and if asked
  // leaves the integral of `next` in `momentum`.
  Control* control = nullptr;
  int number = 0;
  bool sums_momentum = false;
};

// The stage's result on a cell's upper face along axis d, before any ghosts are filled. A
// neighbouring rank's face must have arrived.
template <class Real>
SQUALL_INLINE Real upper_face(const Stage<Real>& stage, int d, const Index& cell) {
  const Grid<Real>& grid = stage.grid;
  return grid.is_impermeable(d, cell[d] + 1) ? 0
                                             : stage.next[d][grid.offset(grid.upper_face(d, cell))];
}

// Takes the divergence anew, where the stage's result has been amended.
template <class Real>
struct RetakeDivergence {
  Stage<Real> stage;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const Grid<Real>& grid = stage.grid;
    Real sum = 0;
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (!grid.spans(d)) continue;
      sum += outflow(stage.next[d][grid.offset(cell)], upper_face(stage, d, cell),
                     grid.axis[d].inv_width[cell[d]]);
    }
    stage.divergence[stage.divergence_order(cell)] = sum;
  }
};

// The volume integral of the velocity's components that are not null.
template <class Real>
struct MomentumReduction {
  using Accumulator = Momentum;

  Grid<Real> grid;
  Components<const Real> velocity;

  [[nodiscard]] Region region() const { return grid.layout.interior(); }

  SQUALL_INLINE void operator()(const Index& cell, int /*box*/, Accumulator& sums) const {
    SQUALL_UNROLL
    for (int c = 0; c < 3; ++c) {
      if (velocity[c] == nullptr) continue;
      sums[c] += velocity[c][grid.offset(cell)] * volume(grid.spacings(cell), c);
    }
  }
};

}  // namespace squall

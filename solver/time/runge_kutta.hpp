// Three-stage, third-order Runge-Kutta schemes, as tables over three registers. A step starts and
// ends in register 0, and a stage never writes the register that its stencil reads.
#pragma once

#include <array>
#include <optional>

#include "kernels/momentum/stage.hpp"

namespace squall {

inline constexpr int registers = 3;

struct RkStage {
  StageWeights<double> weights;
  double starts_at = 0;  // fractions of the step
  double ends_at = 1;
  // The registers, in the roles that Stage gives them:
  int current = 0;
  int next = 0;
  int idle = 0;  // once the stage has run, so the pressure solve may overwrite it
  std::optional<int> kept;
  std::optional<int> increment;

  [[nodiscard]] constexpr double length() const { return ends_at - starts_at; }

  // Points a stage of the velocity or of a scalar at its registers.
  template <class AnyStage, class Sets>
  void apply_to(AnyStage& stage, const Sets& sets) const {
    stage.weights = weights.rounded<decltype(stage.weights.current)>();
    stage.fraction = starts_at;
    stage.current = sets[current];
    stage.next = sets[next];
    if (kept) stage.kept = read_only(sets[*kept]);
    if (increment) stage.increment = sets[*increment];
  }
};

using RungeKutta = std::array<RkStage, stages>;

// clang-format off
// Shu & Osher, J. Comput. Phys. 77 (1988). It keeps only the step's first velocity, which may stay
// unprojected: each solve absorbs its gradient.
inline constexpr RungeKutta shu_osher{{
    // weights                     from to  current next idle kept increment
    {{1,       1,       0},        0,   1,   0,     1,   2,   {},  {}},
    {{1.0 / 4, 1.0 / 4, 3.0 / 4},  1,   0.5, 1,     2,   1,   0,   {}},
    {{2.0 / 3, 2.0 / 3, 1.0 / 3},  0.5, 1,   2,     0,   1,   0,   {}},
}};

// Wray's scheme, from Spalart, Moser & Rogers, J. Comput. Phys. 96 (1991). It keeps the last increment.
// Its stages only go forward in time, so it can pair with Crank-Nicolson.
inline constexpr RungeKutta wray{{
    {{1, 8.0 / 15, 0},           0,        8.0 / 15, 0, 1, 0, {}, 2},
    {{1, 5.0 / 12, -17.0 / 60},  8.0 / 15, 2.0 / 3,  1, 2, 1, 2,  0},
    {{1, 3.0 / 4,  -5.0 / 12},   2.0 / 3,  1,        2, 0, 1, 0,  {}},
}};

// Two projections and no motion. The second leaves a potential of round-off size, so that a rough
// initial field costs no precision.
inline constexpr std::array<RkStage, 2> initial_projections{{
    {{1, 0, 0}, 1, 1, 0, 1, 2, {}, {}},
    {{1, 0, 0}, 1, 1, 1, 0, 2, {}, {}},
}};
// clang-format on

}  // namespace squall

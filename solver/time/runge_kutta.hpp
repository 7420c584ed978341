// Third-order Runge-Kutta schemes, as tables over three registers. A step starts and
// ends in register 0, and a stage never writes the register that its stencil reads.
#pragma once

#include <array>
#include <numbers>
#include <optional>
#include <span>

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

struct TimeScheme {
  std::span<const RkStage> stages;
  // A step is stable for these rates times dt on the imaginary and the negative real axis, and on
  // the straight line between those two points.
  double imaginary_limit;
  double real_limit;
  // The radians of a wave that a step may take, for a loss of 0.5% of its energy at most in ten
  // periods. A step of z radians takes z^4 / 12 of it in three stages, and z^6 / 72 in four.
  double accurate_phase;
  // Whether the stages keep an increment. Otherwise they keep the step's first velocity, which may
  // stay unprojected, as each solve absorbs its gradient.
  bool keeps_increment = false;
  // As in CflCoefficients, for central advection. It is not 0 if the stable region bulges so far
  // beyond that line.
  double relief = 0;

  [[nodiscard]] constexpr int stage_count() const { return static_cast<int>(stages.size()); }
};

// clang-format off
// Shu & Osher, J. Comput. Phys. 77 (1988). Each stage is a mean of Euler steps, so the scheme keeps
// a scalar within its bounds.
inline constexpr std::array<RkStage, 3> shu_osher_stages{{
    // weights                     from to  current next idle kept increment
    {{1,       1,       0},        0,   1,   0,     1,   2,   {},  {}},
    {{1.0 / 4, 1.0 / 4, 3.0 / 4},  1,   0.5, 1,     2,   1,   0,   {}},
    {{2.0 / 3, 2.0 / 3, 1.0 / 3},  0.5, 1,   2,     0,   1,   0,   {}},
}};
inline constexpr TimeScheme shu_osher{shu_osher_stages, std::numbers::sqrt3, 2.51, 0.1};

// Wray's scheme, from Spalart, Moser & Rogers, J. Comput. Phys. 96 (1991). Its stages only go
// forward in time, so it can pair with Crank-Nicolson.
inline constexpr std::array<RkStage, 3> wray_stages{{
    {{1, 8.0 / 15, 0},           0,        8.0 / 15, 0, 1, 0, {}, 2},
    {{1, 5.0 / 12, -17.0 / 60},  8.0 / 15, 2.0 / 3,  1, 2, 1, 2,  0},
    {{1, 3.0 / 4,  -5.0 / 12},   2.0 / 3,  1,        2, 0, 1, 0,  {}},
}};
inline constexpr TimeScheme wray{wray_stages, std::numbers::sqrt3, 2.51, 0.1, true};

// Four stages with the stability of the classical fourth-order scheme, in three registers:
//     u_k = u_0 + c_k dt F(u_k-1) for k = 1, 2, 3,     u_4 = a u_0 + (1 - a) u_3 + b dt F(u_3).
// The five numbers solve the four conditions of third order and b c_3 c_2 c_1 = 1/24.
namespace four_stage {
inline constexpr double c1 = 0.46085195157875364;
inline constexpr double c2 = 0.2702616752689927;
inline constexpr double c3 = 0.8627315269705456;
inline constexpr double a = 0.2903513524032697;
inline constexpr double b = 0.3877637386462903;
inline constexpr std::array<RkStage, 4> stages{{
    {{1,     c1, 0},  0,  c1, 0, 1, 2, {}, {}},
    {{0,     c2, 1},  c1, c2, 1, 2, 1, 0,  {}},
    {{0,     c3, 1},  c2, c3, 2, 1, 2, 0,  {}},
    {{1 - a, b,  a},  c3, 1,  1, 0, 2, 0,  {}},
}};
}  // namespace four_stage
inline constexpr TimeScheme four_stages{four_stage::stages, 2 * std::numbers::sqrt2, 2.78, 0.3, false, 0.5};

// Two projections and no motion. The second leaves a potential of round-off size, so that a rough
// initial field costs no precision.
inline constexpr std::array<RkStage, 2> initial_projections{{
    {{1, 0, 0}, 1, 1, 0, 1, 2, {}, {}},
    {{1, 0, 0}, 1, 1, 1, 0, 2, {}, {}},
}};
// clang-format on

}  // namespace squall

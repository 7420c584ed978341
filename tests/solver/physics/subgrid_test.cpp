// Subgrid and wall models, in flows whose eddy viscosity and stress are known exactly.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <string>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using std::numbers::pi;

UnitBox modelled(UnitBox box, const std::string& model) {
  box.settings.push_back("turbulence.model=" + model);
  return box;
}

UnitBox couette(Stretching spacing, double viscosity) {
  return {.axes = {{4, periodic}, {16, moving_walls, spacing}, {8, periodic}},
          .viscosity = viscosity,
          .initial = {"3*y", "0", "0"},
          .wall_velocity = {"3*y", "0", "0"}};
}

TEST(Subgrid, WaleAndVremanVanishInLaminarShear) {
  for (const char* model : {"wale", "vreman"}) {
    UnitBox box = couette(Stretching::stretched, 0.01);
    box.initial = {"3*y + sin(pi*y)", "0", "y*(1 - y)"};
    Trial trial(modelled(box, model));
    trial.to_step(5);
    EXPECT_LT(largest_magnitude(trial.fields(Quantity::eddy_viscosity)), 1e-15) << model;
  }
}

TEST(Subgrid, SmagorinskyIsDampedTowardsWalls) {
  constexpr double viscosity = 1e-4;
  Trial trial(modelled(couette(Stretching::uniform, viscosity), "smagorinsky"));
  const auto exact = [](Point at) {
    const double y_plus = std::min(at[1], 1 - at[1]) * std::sqrt(3 / viscosity);
    const double length = 0.1 / std::cbrt(4 * 16 * 8) * (1 - std::exp(-y_plus / 26));
    return length * length * 3;
  };
  EXPECT_LT(trial.error(Quantity::eddy_viscosity, 0, exact), 1e-15);
}

TEST(Subgrid, WaleAndVremanInSolidRotation) {
  UnitBox box{.axes = {{8, walls}, {16, walls}, {4, periodic}}, .initial = {"-2*y", "2*x", "0"}};
  for (const char* axis : {"x", "y"}) {
    box.settings.push_back(std::string("boundary.") + axis +
                           R"(={kind="inflow", velocity=["-2*y", "2*x", 0]})");
  }
  const auto error = [&](const char* model, double exact) {
    return Trial(modelled(box, model)).error(Quantity::eddy_viscosity, 0, [&](Point) {
      return exact;
    });
  };
  EXPECT_LT(error("wale", std::pow(0.5 / std::cbrt(8 * 16 * 4), 2) * std::pow(2.0 / 3, 0.25) * 2),
            1e-14);
  EXPECT_LT(error("vreman", 0.07 / (8 * 16) * std::numbers::sqrt2), 1e-14);
}

// These vortices have strain and rotation in different places, so only the full stress gives this.
TEST(Subgrid, DissipationOfTaylorsVortices) {
  const UnitBox box{.axes = {{64, periodic}, {64, periodic}, {1, periodic}},
                    .initial = {"sin(2*pi*x)*cos(2*pi*y)", "-cos(2*pi*x)*sin(2*pi*y)", "0"}};
  const double length = 0.1 / std::cbrt(64 * 64);
  const double exact = length * length * std::pow(4 * pi, 3) * std::pow(4 / (3 * pi), 2);
  EXPECT_NEAR(Trial(modelled(box, "smagorinsky")).monitor("subgrid_dissipation") / exact, 1, 2e-3);
}

TEST(Subgrid, TheFlowLosesTheEnergyThatTheMonitorReports) {
  for (const char* model : {"none", "smagorinsky", "wale", "vreman"}) {
    UnitBox box = stirred_box({{12, periodic, Stretching::stretched},
                               {10, walls, Stretching::stretched},
                               {9, wall_and_slip}},
                              1e-4);
    box.settings.emplace_back(R"(boundary.y={kind="wall", model="log_law"})");
    box.settings.emplace_back("time.dt=1e-7");
    Trial trial(modelled(box, model));
    const double energy = trial.monitor("kinetic_energy");
    const double loss = trial.monitor("dissipation") + trial.monitor("subgrid_dissipation");
    EXPECT_GT(trial.monitor("subgrid_dissipation"), 0) << model;
    EXPECT_NEAR((energy - trial.to_step(1).monitor("kinetic_energy")) / 1e-7 / loss, 1, 1e-4)
        << model;
  }
}

TEST(Subgrid, ScalarsDiffuseByTheTurbulentPrandtlNumber) {
  UnitBox box{.axes = {{4, periodic}, {8, slip}, {64, periodic}}, .initial = {"y", "0", "0"}};
  box.settings = {
      "turbulence.prandtl=0.5",
      R"~(scalar.c={diffusivity=0, initial="1e6*sin(2*pi*z)", boundary={y={gradient=0}}})~"};
  const double diffusivity = std::pow(0.1 / std::cbrt(4 * 8 * 64), 2) / 0.5;
  EXPECT_NEAR(
      fastest(Trial(modelled(box, "smagorinsky"))->changes()) / (1e6 * 4 * pi * pi * diffusivity),
      1, 3e-3);
}

TEST(WallModel, GivesTheStressOfTheLogLawOnEveryFace) {
  constexpr double viscosity = 1e-6;
  constexpr double friction = 0.05;
  const double speed = friction * (std::log(2.5 / 10 * friction / viscosity) / 0.41 + 5.2);
  for (int axis = 0; axis < 3; ++axis) {
    const int along = (axis + 1) % 3;
    UnitBox box{.axes = {{5, periodic}, {5, periodic}, {5, periodic}}, .viscosity = viscosity};
    box.axes[axis] = {10, walls};
    box.initial[along] = std::to_string(speed);
    box.settings = {std::string("boundary.") + axis_names[axis] +
                    R"(={kind="wall", model="log_law"})"};
    Trial trial(box);
    for (int side = 0; side < 2; ++side) {
      const std::string column = face_name(axis, side) + ".shear_" + axis_names[along];
      EXPECT_NEAR(trial.monitor(column) / (friction * friction), 1, 1e-5) << column;
    }
  }
}

TEST(WallModel, LeavesAResolvedLaminarFlowAlone) {
  UnitBox box = couette(Stretching::stretched, 0.1);
  box.settings = {R"(boundary.y_min={kind="wall", model="log_law"})"};
  Trial trial(box);
  EXPECT_LT(trial.to_step(20).error(Quantity::velocity, 0, [](Point at) { return 3 * at[1]; }),
            1e-13);
}

}  // namespace
}  // namespace squall

// Bodies on prescribed paths, against exact solutions and against the same flow in their own frame.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using std::numbers::pi;
using Settings = std::vector<std::string>;

// A rotor of radius 1/2, which turns by a radian in unit time, in a drum of radius 1.
Case couette(int cells, Settings settings = {}) {
  settings.push_back(fmt::format("parameters.N={}", cells));
  return case_of(R"toml(
    parameters.N = 24
    mesh.x = { range = [-1.2, 1.2], cells = "N" }
    mesh.y = { range = [-1.2, 1.2], cells = "N" }
    fluid.viscosity = 0.1
    boundary = { x = "wall", y = "wall" }
    body.drum.distance = "1 - hypot(x, y)"
    body.rotor = { shape = "sphere", center = [0, 0], radius = 0.5, motion.rotate = "180/pi*t" }
    monitor.max_speed = "maximum(hypot(u, v))"
    monitor.lost = "dissipation*integral(1)")toml",
                 settings);
}

// 4 pi viscosity spin a^2 b^2 / (b^2 - a^2)
constexpr double couette_torque = 4 * pi * 0.1 / 3;

TEST(PrescribedMotion, TaylorCouetteFlowHasItsTorque) {
  expect_order(1.8, "torque", couette_torque / 2, 28, [](int cells) {
    Trial trial(couette(cells));
    const double torque = -trial.to_time(4).monitor("rotor.moment_z");
    EXPECT_NEAR(trial.monitor("drum.moment_z") / torque, 1, 0.01);
    EXPECT_NEAR(trial.monitor("rotor.power") / torque, 1, 1e-6);
    EXPECT_NEAR(trial.monitor("lost") / torque, 1, 0.01);
    return std::abs(torque - couette_torque);
  });
}

// In a periodic channel with slip walls, either the cylinder moves or the fluid does.
Case towed(bool is_moving, Settings settings) {
  settings.emplace_back(is_moving ? "body.post.motion.translate=['-U*t', 0]"
                                  : "initial.velocity=['U', 0]");
  return case_of(R"toml(
    parameters = { D = 1, U = 1, Re = 100, N = 24 }
    mesh.x = { range = ["-D", "5*D"], cells = "6*N" }
    mesh.y = { range = ["-2*D", "2*D"], cells = "4*N" }
    fluid.viscosity = "U*D/Re"
    boundary = { x = "periodic", y = "slip" }
    body.post = { shape = "sphere", center = [0, "0.013*D"], radius = "D/2" })toml",
                 settings);
}

// Of a towed cylinder's column over a fixed one's, while it crosses a periodic face.
std::vector<double> towed_over_fixed(const std::string& column, const Settings& settings,
                                     double unit_of_time = 1) {
  Trial moving(towed(true, settings));
  Trial fixed(towed(false, settings));
  std::vector<double> ratios;
  for (int n = 0; n < 12; ++n) {
    const double time = (1.2 + 0.031 * n) * unit_of_time;
    ratios.push_back(moving.to_time(time).monitor(column) / fixed.to_time(time).monitor(column));
  }
  return ratios;
}

void expect_alike(const std::vector<double>& ratios, double in_the_mean, double wobble) {
  const double mean =
      std::reduce(ratios.begin(), ratios.end()) / static_cast<double>(ratios.size());
  const auto [least, most] = std::ranges::minmax(ratios);
  fmt::print("towed over fixed: {:.4f}, from {:.4f} to {:.4f}\n", mean, least, most);
  EXPECT_NEAR(mean, 1, in_the_mean);
  EXPECT_LT(most - least, wobble);
}

TEST(PrescribedMotion, ATowedCylinderHasTheDragOfAFixedOne) {
  expect_alike(towed_over_fixed("post.force_x", {}), 0.01, 0.02);
  expect_alike(towed_over_fixed("post.force_x", {"parameters.N=48"}), 0.01, 0.02);
}

TEST(PrescribedMotion, AlsoInMetresAndSinglePrecisionWithImplicitDiffusion) {
  expect_alike(
      towed_over_fixed("post.force_x",
                       {"parameters={ D = 2e-4, U = 0.1, Re = 20, N = 48 }", "fluid.density=998",
                        "solver={ precision = 'single', diffusion = 'implicit' }"},
                       2e-3),
      0.01, 0.02);
}

TEST(PrescribedMotion, ATowedCylinderGivesOffTheHeatOfAFixedOne) {
  expect_alike(towed_over_fixed("post.flux_T", {"parameters.Re=40", "body.post.scalar.T.value=1",
                                                "scalar.T={ diffusivity = 0.03, initial = 0, "
                                                "boundary.y.gradient = 0 }"}),
               0.02, 0.1);
}

TEST(PrescribedMotion, ABodyThatDriftsWithTheStreamLeavesItUniform) {
  for (const char* wall : {"none", "slip", "log_law"}) {
    Trial trial(case_of(R"toml(
      mesh.x = { range = [0, 1], cells = 20 }
      mesh.y = { range = [0, 1], cells = 18, map = "s + 0.04*sin(2*pi*s)" }
      mesh.z = { range = [0, 1], cells = 16 }
      fluid.viscosity = 1e-4
      boundary = { x = "periodic", y = "periodic", z = "periodic" }
      initial.velocity = [1, -0.7, 0.4]
      scalar.dye = { diffusivity = 0.01, initial = 300 }
      monitor.disturbance = "maximum(abs(u - 1) + abs(v + 0.7) + abs(w - 0.4))"
      [body.brick]
      shape = "box"
      min = [0.5, 0.1, 0.4]
      max = [0.9, 0.4, 0.75]
      motion.translate = ["t", "-0.7*t", "0.4*t"])toml",
                        {fmt::format("body.brick.model={}", wall)}));
    trial.to_time(0.4);
    EXPECT_LT(trial.monitor("disturbance"), 1e-3) << wall;
    EXPECT_NEAR(trial.monitor("brick.force_x"), 0, 1e-4) << wall;
    EXPECT_NEAR(trial.monitor("dye.min"), 300, 1e-3) << wall;
    EXPECT_NEAR(trial.monitor("dye.max"), 300, 1e-3) << wall;
  }
}

// A cylinder of radius a within one of radius b has the added mass pi a^2 (b^2 + a^2) / (b^2 - a^2)
// (Stokes, Trans. Camb. Phil. Soc. 8, 1843).
TEST(PrescribedMotion, AShakenCylinderFeelsItsAddedMass) {
  Trial trial(couette(72, {"fluid.viscosity=0", "body.drum.model=slip", "body.rotor.model=slip",
                           "body.rotor.motion={ translate = ['0.04*(1 - cos(t))', 0] }"}));
  const double amplitude = 0.04 * pi / 4 * 1.25 / 0.75;
  for (const double time : {0.0, 0.8, 2.0, 3.0}) {
    EXPECT_NEAR(trial.to_time(time).monitor("rotor.force_x") / amplitude, -std::cos(time), 0.03)
        << time;
  }
}

// Its speed passes through all the numbers whose squares underflow.
TEST(PrescribedMotion, ABodyMayStartFromRestAndReturnToItEverSoSmoothly) {
  for (const char* precision : {"single", "double"}) {
    Trial trial(couette(24, {"body.rotor.motion={ translate = ['0.1*exp(-(10*t - 30)^2)', 0] }",
                             fmt::format("solver.precision={}", precision)}));
    EXPECT_NEAR(trial.to_time(3).monitor("rotor.position_x"), 0.1, 1e-9) << precision;
    EXPECT_LT(trial.to_time(6).monitor("max_speed"), 1e-3) << precision;
  }
}

// An ideal fluid exerts no drag (d'Alembert). The noise of a wall that crosses cells would.
TEST(PrescribedMotion, ATowedCylinderThatSlipsHasNextToNoDrag) {
  Trial trial(towed(true, {"parameters.Re=1e4", "body.post.model=slip"}));
  double sum = 0;
  for (int n = 0; n < 10; ++n) sum += trial.to_time(3 + 0.1 * n).monitor("post.force_x");
  EXPECT_NEAR(2 * sum / 10, 0, 0.06);
}

TEST(PrescribedMotion, APistonDrivesOutWhatItSweeps) {
  for (const char* outlet : {"outflow", "{ kind = 'pressure', value = 0 }"}) {
    Trial trial(case_of(R"toml(
      mesh = { x = { range = [0, 3], cells = 48 }, y = { range = [0, 1], cells = 12 } }
      fluid.viscosity = 0.01
      boundary = { x_min = "wall", x_max = "outflow", y = "slip" }
      body.piston = { shape = "box", min = [-2, -1], max = [0.4, 2], motion.translate = ["t^2/2", 0] }
      probe.exit.at = [2.8, 0.3])toml",
                        {fmt::format("boundary.x_max={}", outlet)}));
    EXPECT_NEAR(trial.to_time(1.2).monitor("exit.u"), 1.2, 1e-3) << outlet;
    // It accelerates the column of fluid between it and the outlet.
    EXPECT_NEAR(trial.monitor("piston.force_x") / (3 - 0.4 - 0.72), -1, 0.03) << outlet;
  }
}

TEST(PrescribedMotion, AStirredDyeIsConservedAndTheStirrersPowerIsDissipated) {
  Trial trial(couette(56, {"fluid.viscosity=0.02",
                           "body.rotor={ shape = 'box', min = [-0.5, -0.06], max = [0.5, 0.06], "
                           "motion.rotate = '360*t' }",
                           "scalar.dye={ diffusivity = 0.002, initial = 'x > 0.3', "
                           "boundary = { x.gradient = 0, y.gradient = 0 } }"}));
  const double dye = trial.monitor("dye.mean");
  double put_in = 0;
  double lost = 0;
  for (int n = 0; n < 20; ++n) {
    put_in += trial.to_time(5.5 + 0.025 * n).monitor("rotor.power");
    lost += trial.monitor("lost");
    EXPECT_GT(trial.monitor("dye.min"), -1e-3);
    EXPECT_LT(trial.monitor("dye.max"), 1 + 1e-3);
  }
  EXPECT_NEAR(trial.monitor("dye.mean") / dye, 1, 1e-3);
  EXPECT_NEAR(put_in / lost, 1, 0.03);
}

// Each paddle sweeps cells that the other has just left.
TEST(PrescribedMotion, MeshingPaddlesKeepTheFluidsVolume) {
  Trial trial(couette(64, {"fluid.viscosity=0.01",
                           "body.rotor={ shape = 'box', min = [-0.7, -0.04], max = [0.1, 0.04], "
                           "motion = { rotate = '90*t', pivot = [-0.3, 0] } }",
                           "body.mate={ shape = 'box', min = [0.26, -0.4], max = [0.34, 0.4], "
                           "motion = { rotate = '-90*t', pivot = [0.3, 0] } }",
                           "scalar.dye={ diffusivity = 0.002, initial = '1 + x', "
                           "boundary = { x.gradient = 0, y.gradient = 0 } }"}));
  const double dye = trial.monitor("dye.mean");
  EXPECT_NEAR(trial.to_time(2).monitor("dye.mean") / dye, 1, 1e-3);
  EXPECT_GT(trial.monitor("rotor.power") + trial.monitor("mate.power"), 0);
  EXPECT_LT(trial.monitor("max_speed"), 3 * 0.4 * pi / 2);
}

}  // namespace
}  // namespace squall

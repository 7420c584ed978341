// The stress on a body that slips, or that has the law of the wall.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using std::numbers::pi;
using Settings = std::vector<std::string>;

// With no slip, the energy would fall by a factor of 4.
TEST(Slip, SolidRotationPersistsInADrum) {
  for (const Settings& settings :
       std::vector<Settings>{{"solver.diffusion=explicit"},
                             {"solver.diffusion=implicit"},
                             {"mesh.x.map=expm1(0.5*s)/expm1(0.5)"},
                             {"mesh.z={ range = [0, 0.2], cells = 3 }", "boundary.z=periodic",
                              "initial.velocity=['-y', 'x', 0.5]", "turbulence.model=vreman",
                              "body.drum.reference.center=[0, 0, 0]"}}) {
    Trial trial(case_of(R"toml(
      mesh = { x = { range = [-1.1, 1.2], cells = 40 }, y = { range = [-1.17, 1.1], cells = 40 } }
      fluid.viscosity = 0.02
      boundary = { x = "wall", y = "wall" }
      initial.velocity = ["-y", "x"]
      body.drum = { distance = "1 - hypot(x, y)", model = "slip", reference.center = [0, 0] })toml",
                        settings));
    const double energy = trial.monitor("kinetic_energy");
    const double kept = trial.to_time(2).monitor("kinetic_energy") / energy;
    fmt::print("energy times {:.5f}\n", kept);
    EXPECT_NEAR(kept, 1, 0.01) << settings[0];
    EXPECT_NEAR(trial.monitor("drum.moment_z"), 0, 1e-3) << settings[0];
  }
}

// A periodic channel of width 1 whose walls rise by `slope` along x. `d` is the distance from them.
Case leaning_channel(double slope, const std::string& speed, const Settings& settings) {
  const double secant = std::hypot(1, slope);
  const double height = 1.3 * secant;
  const double length = slope > 0 ? height / slope : 0.5;
  const std::string d =
      fmt::format("(0.5 - abs(remainder(y - {}*x - 0.013, {}))/{})", slope, height, secant);
  const std::string along = fmt::format(fmt::runtime(speed), fmt::arg("d", "max(" + d + ", 1/24)"));
  return case_of(fmt::format(R"toml(
    mesh.x = {{ range = [0, {0}], cells = "round(24*{0})" }}
    mesh.y = {{ range = [0, {1}], cells = "round(24*{1})" }}
    mesh.z = {{ range = [0, 0.125], cells = 3 }}
    fluid.viscosity = 1e-6
    boundary = {{ x = "periodic", y = "periodic", z = "periodic" }}
    initial.velocity = ["0.8/{2}*{3}", "0.8*{4}/{2}*{3}", "0.6*{3}"]
    body.wall.distance = "{5}")toml",
                             length, height, secant, along, slope, d),
                 settings);
}

TEST(Slip, APlugFlowPassesAWallThatLeans) {
  for (const double slope : {0.0, 0.577, 1.0}) {
    Trial trial(leaning_channel(slope, "1", {"body.wall.model=slip", "fluid.viscosity=0.02"}));
    EXPECT_NEAR(trial.to_time(0.5).monitor("kinetic_energy"), 0.5, 1e-3) << slope;
    EXPECT_NEAR(trial.monitor("dissipation"), 0, 1e-4) << slope;
  }
}

// Between sheets of no thickness, or a third of a cell's, that repeat with the period.
TEST(Slip, APlugFlowPassesASheetThatLeans) {
  for (const double half_thickness : {0.0, 0.005}) {
    Trial trial(case_of(R"toml(
      parameters.half = 0
      mesh = { x = { range = [0, 2], cells = 64 }, y = { range = [0, 1], cells = 32 } }
      fluid.viscosity = 0.01
      boundary = { x = "periodic", y = "periodic" }
      initial.velocity = ["2/sqrt(5)", "1/sqrt(5)"]
      body.sheet = { distance = "min(abs(y - x/2 - 0.31), abs(y - x/2 + 0.69))*2/sqrt(5) - half", model = "slip" })toml",
                        {fmt::format("parameters.half={}", half_thickness)}));
    EXPECT_NEAR(trial.to_time(2).monitor("kinetic_energy"), 0.5, 5e-3) << half_thickness;
  }
}

// From a cell off the wall on, the flow has the law's own profile for a friction velocity of 0.05.
TEST(WallModel, GivesTheStressOfTheLogLawOnABodyHoweverItLeans) {
  for (const auto& [profile, setting] :
       {std::pair("0.05*(log(1 + 0.05*{d}/1e-6)/0.41 + 5.2)", "body.wall.model=log_law"),
        std::pair("0.05*log(1 + {d}/0.002)/0.41", "body.wall.roughness=0.002")}) {
    for (const double slope : {0.0, 0.3, 0.577, 1.0}) {
      Trial trial(leaning_channel(slope, profile, {setting}));
      const double secant = std::hypot(1, slope);
      const double exact = 0.05 * 0.05 * 2 * trial.mesh().face_area(1) * secant;
      const double along =
          (trial.monitor("wall.force_x") + slope * trial.monitor("wall.force_y")) / secant;
      fmt::print("{}, slope {}: {:.4f} and {:.4f} of the stress\n", setting, slope,
                 along / (0.8 * exact), trial.monitor("wall.force_z") / (0.6 * exact));
      EXPECT_NEAR(along / (0.8 * exact), 1, 0.03) << setting << ", slope " << slope;
      EXPECT_NEAR(trial.monitor("wall.force_z") / (0.6 * exact), 1, 0.03) << setting << slope;
    }
  }
}

TEST(WallModel, GivesTheStressOfARoughWallOnEveryFace) {
  constexpr double friction = 0.05;
  const double speed = friction * std::log(1 + 0.25 / 0.003) / 0.41;
  for (int axis = 0; axis < 3; ++axis) {
    const int along = (axis + 1) % 3;
    UnitBox box{.axes = {{5}, {5}, {5}}, .viscosity = axis * 1e-6};
    box.axes[axis] = {10, Boundaries::walls};
    box.initial[along] = fmt::to_string(speed);
    box.settings = {
        fmt::format("boundary.{}={{ kind = 'wall', roughness = 0.003 }}", axis_names[axis])};
    Trial trial(box);
    for (int side = 0; side < 2; ++side) {
      const std::string column = face_name(axis, side) + ".shear_" + axis_names[along];
      EXPECT_NEAR(trial.monitor(column) / (friction * friction), 1, 1e-5) << column;
    }
  }
}

TEST(WallModel, TheFlowLosesTheMomentumThatABodyGains) {
  Trial trial(leaning_channel(0.577, "0.05*log(1 + {d}/0.002)/0.41",
                              {"body.wall.roughness=0.002", "turbulence.model=vreman"}));
  const double before = trial.to_time(2).monitor("bulk_velocity_z");
  const double force = trial.to_time(2.25).monitor("wall.force_z");
  const double loss = (before - trial.to_time(2.5).monitor("bulk_velocity_z")) / 0.5;
  EXPECT_NEAR(loss * trial.mesh().volume() / 1.3 / force, 1, 0.03);
}

// Hagen and Poiseuille's flow. The law of the wall leaves it alone, as the mesh resolves it.
TEST(WallModel, LeavesALaminarPipeAlone) {
  Trial trial(case_of(R"toml(
    mesh.x = { range = [0, 1.5], cells = 8 }
    mesh.y = { range = [-0.55, 0.55], cells = 22 }
    mesh.z = { range = [-0.55, 0.55], cells = 22 }
    fluid.viscosity = 0.05
    boundary.x_min = { kind = "inflow", velocity = ["2 - 8*(y^2 + z^2)", 0, 0] }
    boundary.x_max = "outflow"
    boundary.y = "wall"
    boundary.z = "wall"
    initial.velocity = ["2 - 8*(y^2 + z^2)", 0, 0]
    probe = { a.at = [0.25, 0, 0], b.at = [1.25, 0, 0] }
    [body.pipe]
    shape = "cylinder"
    axis = "x"
    center = [0, 0, 0]
    radius = 0.5
    inside = "fluid"
    model = "log_law")toml"));
  EXPECT_NEAR(trial.to_time(1.5).monitor("pipe.force_x") / (8 * pi * 0.05 * 1.5), 1, 0.02);
  EXPECT_NEAR((trial.monitor("a.p") - trial.monitor("b.p")) / (32 * 0.05), 1, 0.02);
}

}  // namespace
}  // namespace squall

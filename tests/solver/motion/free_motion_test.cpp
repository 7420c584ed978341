// Bodies that the flow moves, against exact solutions.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/core/vector.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using std::numbers::pi;
using Settings = std::vector<std::string>;

// A disc of radius 1/2 in an ideal fluid, within a drum of radius 1.
Case disc_in_drum(const Settings& settings) {
  return case_of(R"toml(
    mesh = { x = { range = [-1.1, 1.1], cells = 64 }, y = { range = [-1.1, 1.1], cells = 64 } }
    fluid = { viscosity = 0, density = 1000 }
    boundary = { x = "wall", y = "wall" }
    body.drum = { distance = "1 - hypot(x, y)", model = "slip" }
    [body.disc]
    shape = "sphere"
    center = [0, 0]
    radius = 0.5
    model = "slip"
    motion = { free = ["x", "y", "rotate_z"], density = 100 })toml",
                 settings);
}

// Over the displaced mass: (b^2 + a^2) / (b^2 - a^2) (Stokes, Trans. Camb. Phil. Soc. 8, 1843).
constexpr double added_mass = 1.25 / 0.75;

TEST(FreeMotion, ADiscStartsWithTheAccelerationThatItsAddedMassGives) {
  for (const double density : {0.001, 0.1, 8.0}) {
    Trial trial(disc_in_drum({"body.disc.motion.gravity=[0, -9.81]",
                              fmt::format("body.disc.motion.density={}", 1000 * density)}));
    const double exact = 9.81 * (1 - density) / (density + added_mass);
    EXPECT_NEAR(trial.to_time(0.08).monitor("disc.velocity_y") / (0.08 * exact), 1, 0.02)
        << density;
    EXPECT_NEAR(trial.monitor("disc.position_y") / (0.0032 * exact), 1, 0.02) << density;
    EXPECT_NEAR(trial.monitor("disc.position_x") / (0.0032 * exact), 0, 0.005) << density;
  }
}

TEST(FreeMotion, ADiscOfTheFluidsDensityStaysAtRest) {
  Trial trial(disc_in_drum({"body.disc.motion.gravity=[3, -9]", "body.disc.motion.density=1000",
                            "monitor.max_speed=maximum(hypot(u, v))"}));
  EXPECT_LT(trial.to_time(1).monitor("max_speed"), 1e-9);
}

// It is let go at a distance from where the spring and its buoyancy balance.
TEST(FreeMotion, ADiscOnASpringAndADamperRingsWithItsAddedMass) {
  Trial trial(
      disc_in_drum({"body.disc.motion.gravity=[0, -0.2]", "body.disc.motion.stiffness.y=6000",
                    "body.disc.motion.damping.y=500"}));
  const double mass = 1000 * pi / 4 * (0.1 + added_mass);
  const double at_rest = 0.2 * 900 * pi / 4 / 6000;
  const double decay = 500 / (2 * mass);
  const double frequency = std::sqrt(6000 / mass - decay * decay);
  for (const double time : {0.7, 1.5, 2.3, 3.0}) {
    const double exact =
        1 - std::exp(-decay * time) *
                (std::cos(frequency * time) + decay / frequency * std::sin(frequency * time));
    EXPECT_NEAR(trial.to_time(time).monitor("disc.position_y") / at_rest, exact, 0.03) << time;
  }
}

// Friction would make an explicit update of so light a body unstable.
TEST(FreeMotion, ALightDiscTakesUpTheSpinOfItsDrum) {
  for (const std::string diffusion : {"explicit", "implicit"}) {
    Trial trial(disc_in_drum({"solver.diffusion=" + diffusion, "fluid.viscosity=0.3",
                              "mesh.x.cells=32", "mesh.y.cells=32",
                              "body.drum={ distance = '1 - hypot(x, y)', motion.rotate = '20*t' }",
                              "body.disc.model=none", "body.disc.motion.density=1"}));
    EXPECT_NEAR(trial.to_time(4).monitor("disc.spin_z"), 20, 0.02) << diffusion;
  }
}

// Between walls 2 b apart, a cylinder of radius a = k b has the drag 4 pi mu U / f(k): Faxen
// (1946), in Happel & Brenner, Low Reynolds Number Hydrodynamics (1965), section 7-7.
// Viscosity crosses up to 15 cells in a step.
TEST(FreeMotion, ACylinderSettlesBetweenWallsAtFaxensSpeed) {
  const double k = 0.3;
  const double f = -std::log(k) - 0.9157 + 1.7244 * std::pow(k, 2) - 1.7302 * std::pow(k, 4) +
                   2.4056 * std::pow(k, 6) - 4.5913 * std::pow(k, 8);
  for (const auto& [density, cells] : {std::pair{7800, 60}, {1, 120}}) {
    Trial trial(case_of(R"toml(
      mesh = { x = { range = [-2e-3, 2e-3], cells = 1 }, y = { range = [0, 1.2e-2], cells = 160 } }
      fluid = { viscosity = 1e-3, density = 1260 }
      boundary = { x = "wall", y = "wall" }
      [body.rod]
      shape = "sphere"
      center = [0, 6e-3]
      radius = 6e-4
      motion = { free = ["x", "y", "rotate_z"], density = 1, gravity = [0, -9.81] })toml",
                        {fmt::format("mesh.x.cells={}", cells),
                         fmt::format("body.rod.motion.density={}", density)}));
    const double weight = (density - 1260) * 9.81 * pi * 6e-4 * 6e-4;
    EXPECT_NEAR(-trial.to_time(3e-3).monitor("rod.velocity_y") / (weight * f / (4 * pi * 1.26)), 1,
                0.02)
        << density;
  }
}

TEST(FreeMotion, AVesselFallsWithTheFluidThatItHolds) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 2], cells = 32 }, y = { range = [0, 3], cells = 48 } }
    fluid.viscosity = 0.02
    boundary = { x = "wall", y = "wall" }
    [body.can]
    shape = "sphere"
    center = [1, 2]
    radius = 0.8
    inside = "fluid"
    motion = { free = ["y"], mass = 1, gravity = [0, -1] })toml"));
  EXPECT_NEAR(trial.to_time(1).monitor("can.velocity_y"), -1, 0.02);
}

// A piston of mass 2 and a column of fluid of mass 3, against a pressure that rises from 1.
TEST(FreeMotion, APistonFeelsThePressureAtTheOpenEnd) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 4], cells = 48 }, y = { range = [0, 1], cells = 12 } }
    fluid.viscosity = 0.02
    boundary = { x_min = "wall", x_max = { kind = "pressure", value = "1 + 3*t" }, y = "slip" }
    body.piston = { shape = "box", min = [-3, -1], max = [1.01, 2], motion = { free = ["x"], mass = 2 } })toml"));
  EXPECT_NEAR(trial.to_time(0.5).monitor("piston.velocity_x") / (0.875 / 5), -1, 0.02);
}

// So heavy a flap swings as it would in a vacuum, with a period of 2 pi.
TEST(FreeMotion, AFlapThatStandsOnTheFloorSwings) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 4], cells = 48 }, y = { range = [0, 2], cells = 24 } }
    fluid.viscosity = 0.02
    boundary = { x = "wall", y = "wall" }
    [body.flap]
    shape = "box"
    min = [1.9, 0]
    max = [2.1, 1]
    motion = { free = ["rotate_z"], pivot = [2, 0], mass = 400, inertia = 100, stiffness.rotate_z = 200, velocity.rotate_z = 20 })toml"));
  EXPECT_NEAR(trial.to_time(pi / 2).monitor("flap.angle_z"), 20, 0.4);
}

TEST(FreeMotion, ADiscOfTheFluidsDensityFollowsAnyForcingOfIt) {
  const auto in_stream = [](const char* forcing) {
    return case_of(R"toml(
      mesh = { x = { range = [0, 3], cells = 32 }, y = { range = [0, 3], cells = 32 } }
      fluid.viscosity = 0.02
      boundary = { x = "periodic", y = "periodic" }
      initial.velocity = [1, 0]
      body.disc = { shape = "sphere", center = [1, 1], radius = 0.5, motion = { free = ["x", "y"], density = 1, velocity.x = 1 } })toml",
                   {fmt::format("forcing.acceleration={}", forcing)});
  };
  Trial pushed(in_stream("['1 + 1e-9*y', 0]"));
  EXPECT_NEAR(pushed.to_time(1).monitor("disc.velocity_x"), 2, 0.01);
  Trial turned(in_stream("['v', '-u']"));
  EXPECT_NEAR(turned.to_time(2).monitor("disc.velocity_x"), std::cos(2), 0.02);
  EXPECT_NEAR(turned.monitor("disc.velocity_y"), -std::sin(2), 0.02);
}

// So heavy a brick does not feel the fluid.
TEST(FreeMotion, AHeavyBrickPrecessesAsAFreeTop) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [-1, 1], cells = 16 }, y = { range = [-1, 1], cells = 16 }, z = { range = [-1, 1], cells = 16 } }
    fluid.viscosity = 0.01
    boundary = { x = "periodic", y = "periodic", z = "periodic" }
    [body.brick]
    shape = "box"
    min = [-0.4, -0.4, -0.4]
    max = [0.4, 0.4, 0.4]
    [body.brick.motion]
    free = ["x", "y", "z", "rotate_x", "rotate_y", "rotate_z"]
    mass = 1e8
    inertia = [1e7, 1e7, 2e7]
    velocity = { x = 0.3, rotate_x = 40, rotate_z = 30 })toml"));
  // A symmetric top's spin is L / I_1 + (1 - I_3 / I_1) spin_3 e, and its axis e precesses about L.
  const Point momentum{40, 0, 60};
  const Point axis{40 / norm(momentum), 0, 60 / norm(momentum)};
  const double turned = norm(momentum) * pi / 180 * 1.5;
  const Point e{axis[0] * axis[2] * (1 - std::cos(turned)), -axis[0] * std::sin(turned),
                std::cos(turned) + axis[2] * axis[2] * (1 - std::cos(turned))};
  trial.to_time(1.5);
  for (int d = 0; d < 3; ++d) {
    EXPECT_NEAR(trial.monitor(fmt::format("brick.spin_{}", "xyz"[d])), momentum[d] - 30 * e[d],
                0.05);
  }
  EXPECT_NEAR(trial.monitor("brick.position_x"), 0.45, 1e-5);
}

}  // namespace
}  // namespace squall

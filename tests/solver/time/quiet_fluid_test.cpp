// Fluids that start at rest, where stability alone would allow any step.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;

UnitBox closed_box(std::vector<std::string> settings) {
  return {.axes = {{24, walls}, {24, walls}}, .viscosity = 1e-5, .settings = std::move(settings)};
}

std::string scalar(const std::string& keys) {
  return "scalar.T={boundary={x={gradient=0}, y={gradient=0}}, " + keys + "}";
}

constexpr const char* ball = R"(body.b={shape="sphere", center=[0.5, 0.5], radius=0.2})";

TEST(QuietFluid, StillAirStaysStill) {
  const std::string air = scalar("diffusivity=2e-5, initial=293, buoyancy=[0, 0.033]");
  for (const char* feature : {"solver.diffusion=implicit", ball}) {
    Trial trial(closed_box({air, feature, "time.end=20"}));
    EXPECT_LT(trial.to_time(20).monitor("kinetic_energy"), 1e-18) << feature;
  }
}

TEST(QuietFluid, ABodyFeelsArchimedesForceFromTheStart) {
  UnitBox box = closed_box({ball});
  box.acceleration = {"0", "-10", "0"};
  Trial trial(box);
  const double first = trial.monitor("b.force_y");
  EXPECT_NEAR(first / (10 * std::numbers::pi * 0.04), 1, 0.05);
  EXPECT_NEAR(trial.to_step(5).monitor("b.force_y"), first, 1e-9);
}

TEST(QuietFluid, TheStepFollowsASourceThroughTime) {
  const auto mean_at_20 = [](const std::string& source) {
    Trial trial(closed_box({scalar("diffusivity=1e-5, source=\"" + source + "\""), "time.end=20"}));
    return trial.to_time(20).monitor("T.mean");
  };
  EXPECT_NEAR(mean_at_20("sin(20*t)"), (1 - std::cos(400)) / 20, 1e-4);
  EXPECT_NEAR(mean_at_20("t > 12 && t < 12.1"), 0.1, 0.005);
}

TEST(QuietFluid, ALongFixedStepDoesNotOvershoot) {
  UnitBox box = closed_box({"scalar.T={diffusivity=1, boundary={x={gradient=0}, y={value=1}}}",
                            "time.dt=0.01", "solver.diffusion=implicit"});
  Trial trial(box);
  for (int step = 1; step < 10; ++step) EXPECT_LT(trial.to_step(step).monitor("T.max"), 1.001);
}

// Between two outflows at one pressure, this is Poiseuille's flow, if too slow to lose any at the
// entry.
TEST(Outflows, AForceDrivesTheFlowBetweenTwo) {
  for (const Scheme scheme : {Scheme::shu_osher, Scheme::wray}) {
    const UnitBox box{
        .axes = {{6, outflows}, {32, walls}}, .viscosity = 0.5, .acceleration = {"1e-4", "0", "0"}};
    Trial trial(box.to_case(Precision::float64, scheme));
    const auto exact = [](Point at) { return 1e-4 * at[1] * (1 - at[1]); };
    EXPECT_LT(trial.to_time(3).error(Quantity::velocity, 0, exact), 5e-8);
  }
}

// In a narrow slot, the fluxes to the two outflows are inversely as their distances.
TEST(Outflows, DivideTheFlowByPressureWhateverItsStart) {
  for (const char* start : {"0", "-1"}) {
    const UnitBox box{
        .axes = {{64, outflows}, {8, walls}},
        .viscosity = 1,
        .initial = {start, "0", "0"},
        .settings = {"mesh.x.range=[0, 32]",
                     R"~(boundary.y_max={kind="inflow", velocity=[0, "-(abs(x - 8) < 0.5)"]})~"}};
    Trial trial(box);
    const Field u = trial.to_time(3).fields(Quantity::face_velocity).front();
    double to_the_left = 0;
    for (std::size_t n = 0; n < u.values.size(); n += 65) to_the_left -= u.values[n] / 8;
    EXPECT_NEAR(to_the_left, 0.75, 0.005) << start;
    EXPECT_LT(trial.monitor("max_divergence"), 1e-12);
  }
}

}  // namespace
}  // namespace squall

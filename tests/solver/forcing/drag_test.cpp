// A stiff linear drag is accurate at the flow's own step.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/measures.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

// A stream of speed 1 meets a drag at the given rate, between x = 1 and 1.5.
Case duct(const std::string& rate, const std::vector<std::string>& settings = {}) {
  return case_of(fmt::format(R"toml(
      mesh = {{ x = {{ range = [0, 4], cells = 64 }}, y = {{ range = [-1, 1], cells = 32 }} }}
      boundary = {{ x_min = {{ kind = "inflow", velocity = [1, 0] }}, x_max = "outflow", y = "slip" }}
      fluid.viscosity = 0.005
      initial.velocity = [1, 0]
      forcing.acceleration = ["x > 1.01 && x < 1.51 ? -({0})*u : 0", "x > 1.01 && x < 1.51 ? -({0})*v : 0"]
      probe = {{ ahead.at = [0.5, 0], upper.at = [1.25, 0.75], lower.at = [1.25, -0.75] }})toml",
                             rate),
                 settings);
}

TEST(StiffDrag, AFilterHasDarcysPressureDropAtTheStreamsStep) {
  for (const double rate : {1e3, 1e8}) {
    Trial trial(duct(fmt::format("{}", rate)));
    EXPECT_NEAR(trial.to_time(2).monitor("ahead.p") / (0.5 * rate), 1, 1e-6);
    // The limit of advection and diffusion alone.
    EXPECT_NEAR(trial.to_step(trial->step() + 2)->dt(),
                0.8 / (16 / std::sqrt(3) + 0.005 * 8 * 256 / 2.51), 1e-3);
  }
}

// At first the stream is shared evenly, and the pressure has yet to learn better.
TEST(StiffDrag, TwoFiltersShareAStreamByTheirPermeabilities) {
  Trial trial(duct("abs(y) < 0.1 ? 1e9 : (y > 0 ? 1e5 : 3e5)"));
  trial.to_time(0.5);
  EXPECT_NEAR(trial.monitor("upper.u") / trial.monitor("lower.u"), 3, 0.06);
}

TEST(StiffDrag, APorousBlockGivesTheWakeOfShortExplicitSteps) {
  const std::string rate = "1000*(abs(y - 0.1) < 0.3)";
  Trial quick(duct(rate));
  Trial slow(duct(rate, {"time.dt=5e-4"}));
  EXPECT_LT(velocity_difference(quick.to_time(2), slow.to_time(2)), 5e-3);
  EXPECT_NEAR(quick.monitor("ahead.p"), slow.monitor("ahead.p"), 2e-3);
  EXPECT_LT(quick->step(), 120);
}

// du/dt = k (sin(w t) - u) lags by 1 / k, however long a step the flow would allow.
TEST(StiffDrag, FollowsATargetThatChanges) {
  Trial trial(UnitBox{.axes = {{8}, {8}},
                      .initial = {"1", "0", "0"},
                      .acceleration = {"0", "500*(sin(10*t) - v)", "0"}});
  const double exact = (std::sin(7.0) - 0.02 * std::cos(7.0)) / (1 + 0.02 * 0.02);
  EXPECT_NEAR(trial.to_time(0.7).monitor("bulk_velocity_y"), exact, 1e-4);
}

TEST(StiffDrag, GivesABodyWithinItTheForceOfShortSteps) {
  const std::string body = "body.b={ shape = 'cylinder', center = [1.25, 0], radius = 0.2 }";
  Trial chosen(duct("1000", {body}));
  Trial slow(duct("1000", {body, "time.dt=5e-4"}));
  EXPECT_NEAR(chosen.to_time(0.5).monitor("b.force_x") / slow.to_time(0.5).monitor("b.force_x"), 1,
              2e-3);
}

TEST(StiffDrag, ResumesBitForBit) {
  const Case setup = duct("1e5*(abs(y) < 0.3)");
  Trial straight(setup);
  straight.to_step(40);
  for (const int step : {0, 3, 25}) {
    Trial stopped(setup);
    Trial resumed(setup, *stopped.to_step(step));
    expect_identical(straight, resumed.to_step(40));
  }
}

TEST(StiffDrag, LeavesAStratifiedFluidAtRest) {
  Trial trial(UnitBox{.axes = {{12, Boundaries::walls}, {12, Boundaries::walls}},
                      .acceleration = {"-1e4*(x < 0.5)*u", "-10 - 1e4*(x < 0.5)*v", "0"},
                      .settings = {"scalar.c={ diffusivity = 0, initial = 'y', buoyancy = [0, 1], "
                                   "boundary = { x.gradient = 0, y.gradient = 0 } }"}});
  EXPECT_LT(trial.to_time(3).monitor("kinetic_energy"), 1e-24);
  EXPECT_LT(trial->step(), 200);
}

}  // namespace
}  // namespace squall

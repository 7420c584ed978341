// A step that is far shorter than its neighbours spoils no reading, then or later.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;

// The stream speeds up, so the pressure changes and each projection leaves some slip in the body.
UnitBox past_a_cylinder(const std::string& diffusion) {
  return {.axes = {{40, in_and_out}, {24, slip}},
          .viscosity = 0.01,
          .initial = {"1", "0", "0"},
          .inflow_speed = "1 + t^2",
          .settings = {R"(body.b={shape="sphere", center=[0.4, 0.5], radius=0.12})",
                       "probe.front.at=[0.2, 0.5]", "solver.diffusion=" + diffusion}};
}

// The flow cannot change in no time.
TEST(ShortSteps, ASliverLeavesForceAndPressureAsTheyWere) {
  for (const Precision precision : {Precision::float64, Precision::float32}) {
    for (const char* diffusion : {"explicit", "implicit"}) {
      const Case setup = past_a_cylinder(diffusion).to_case(precision);
      Trial straight(setup);
      const double force = straight.to_time(0.5).monitor("b.force_x");
      const double pressure = straight.monitor("front.p");
      for (const double sliver : {1e-4, 1e-5, 1e-7, 1e-9, 1e-13}) {
        SCOPED_TRACE(fmt::format("{} bytes, {}, {}", size_of(precision), diffusion, sliver));
        Trial trial(setup, *straight);
        EXPECT_EQ(trial.to_time(0.5 + sliver)->time(), 0.5 + sliver);
        EXPECT_NEAR(trial.monitor("b.force_x") / force, 1, 0.01);
        EXPECT_NEAR(trial.monitor("front.p") / pressure, 1, 0.01);
        Trial without(setup, *straight);
        EXPECT_NEAR(
            trial.to_time(0.51).monitor("b.force_x") / without.to_time(0.51).monitor("b.force_x"),
            1, 0.01);
      }
    }
  }
}

TEST(ShortSteps, NorDoesARunThatGoesOnWithTinyOnes) {
  UnitBox box = past_a_cylinder("explicit");
  Trial earlier(box);
  const double force = earlier.to_time(0.5).monitor("b.force_x");
  box.settings.emplace_back("time.dt=1e-7");
  Trial trial(box.to_case(), *earlier);
  for (int n = 0; n < 20; ++n) {
    EXPECT_NEAR(trial.to_step(trial->step() + 1).monitor("b.force_x") / force, 1, 0.01);
  }
}

// The pressure falls at du/dt along the channel.
TEST(ShortSteps, ThePressureOfAnAcceleratingStreamStaysExact) {
  const UnitBox box{.axes = {{16, in_and_out}, {4, slip}},
                    .inflow_speed = "1 + sin(t)",
                    .settings = {"probe.p0.at=[0.25, 0.5]"}};
  Trial trial(box);
  for (const double time : {1.0, 1 + 1e-9, 1 + 2e-9 + 1e-13}) {
    EXPECT_NEAR(trial.to_time(time).monitor("p0.p"), 0.75 * std::cos(1), 1e-6);
  }
}

}  // namespace
}  // namespace squall

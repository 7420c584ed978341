// By default a smooth scalar is central at the flow's own step, and a front keeps its bounds.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/measures.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;

UnitBox stream_with(const std::string& scalar, Boundaries along = periodic) {
  return {.axes = {{48, along}, {48}},
          .viscosity = 0,
          .initial = {"1", "0", "0"},
          .settings = {"scalar.c={ " + scalar + " }"}};
}

// How far the scalar ever passes 0 and 1.
double overshoot(Trial& trial, double until) {
  double most = 0;
  while (trial->time() < until) {
    trial.to_step(trial->step() + 1);
    most = std::max({most, -trial.monitor("c.min"), trial.monitor("c.max") - 1});
  }
  return most;
}

TEST(AutomaticScalar, ASmoothOneTakesTheFlowsStepAndKeepsItsVariance) {
  Trial trial(stream_with("diffusivity = 0, initial = 'sin(2*pi*x)'"));
  EXPECT_NEAR(trial.to_step(100)->dt(), 0.8 * std::sqrt(8) / 48, 1e-6);
  EXPECT_EQ(trial.monitor("c.numerical_dissipation"), 0);
  EXPECT_NEAR(trial.mean_error(trial.scalar(), [](Point) { return 0.0; }), std::sqrt(0.5), 1e-3);
}

TEST(AutomaticScalar, AFrontOfAnyOriginKeepsItsBounds) {
  for (const char* diffusivity : {"0", "1e-3"}) {
    for (const auto& [keys, along] : std::vector<std::pair<std::string, Boundaries>>{
             {"initial = 'abs(x - 0.5) < 0.2'", periodic},
             {"initial = '0.5 + 0.5*tanh(8*sin(2*pi*x))'", periodic},
             {"initial = 'exp(-400*((x - 0.5)^2 + (y - 0.5)^2))'", periodic},
             {"boundary.x_min.value = 1", in_and_out},
             {"boundary.x_min.value = 'abs(y - 0.5) < 0.1'", in_and_out},
             {"boundary.x_min.value = 'abs(t - 1) < 0.2'", in_and_out},
             {"boundary.x_min.value = '0.5 + 0.5*tanh(50*(t - 1))'", in_and_out},
             {"boundary.x_min.value = 0, source = '5*(hypot(x - 0.3, y - 0.5) < 0.05)'",
              in_and_out}}) {
      Trial trial(stream_with(fmt::format("diffusivity = {}, {}", diffusivity, keys), along));
      EXPECT_LT(overshoot(trial, 2.5), 1e-6) << keys << ", diffusivity " << diffusivity;
    }
  }
}

UnitBox eddies_with(const std::string& diffusivity) {
  UnitBox box = stream_with("initial = 'sin(pi*x)^2', diffusivity = " + diffusivity);
  box.initial = {"sin(2*pi*x)*cos(2*pi*y)", "-cos(2*pi*x)*sin(2*pi*y)", "0"};
  return box;
}

TEST(AutomaticScalar, AStirredOneWithNoDiffusionKeepsItsBounds) {
  Trial trial(eddies_with("0"));
  EXPECT_LT(overshoot(trial, 3), 1e-12);
}

TEST(AutomaticScalar, TurnsBoundedAsStirringMakesAFrontAndResumesBitForBit) {
  const UnitBox box = eddies_with("2e-5");
  Trial straight(box);
  EXPECT_FALSE(straight->switches().bounded_since[0]);
  EXPECT_LT(overshoot(straight, 3), 2e-3);
  const std::int64_t since = straight->switches().bounded_since[0].value_or(0);
  ASSERT_GT(since, 0);
  for (const std::int64_t step : {since - 1, since, since + 1}) {
    Trial stopped(box);
    Trial resumed(box.to_case(), *stopped.to_step(step));
    expect_identical(straight, resumed.to_step(straight->step()));
  }
}

TEST(AutomaticScalar, PlumesAndGravityCurrentsOnACoarseMeshKeepTheirBounds) {
  for (const char* keys :
       {"diffusivity = 1e-4, initial = '1 - y + 0.01*sin(7*x)*y*(1 - y)', boundary.y.value = '1 - "
        "y'",
        "diffusivity = 1e-3, initial = '0.5 + 0.5*tanh((x - 0.5)/0.1)', boundary.y.gradient = 0"}) {
    Trial trial(
        UnitBox{.axes = {{48, walls}, {48, walls}},
                .viscosity = 3e-4,
                .settings = {fmt::format(
                    "scalar.c={{ buoyancy = [0, 1], boundary.x.gradient = 0, {} }}", keys)}});
    EXPECT_LT(overshoot(trial, 15), 1e-4) << keys;
  }
}

TEST(AutomaticScalar, TurnsCentralOnceDiffusionHasSmoothedAFront) {
  Trial trial(stream_with("diffusivity = 0.005, initial = 'abs(x - 0.5) < 0.2'"));
  EXPECT_TRUE(trial->switches().bounded_since[0]);
  EXPECT_LT(overshoot(trial, 3), 1e-6);
  EXPECT_FALSE(trial->switches().bounded_since[0]);
}

}  // namespace
}  // namespace squall

// Expressions in t are integrated in full with the default step, however brief or local they are.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solver/time/prescribed_values.hpp"
#include "tests/support/measures.hpp"

namespace squall {
namespace {

using enum Boundaries;
using std::numbers::pi;

// Stability would allow steps of about 100.
UnitBox quiet_box(std::vector<std::string> settings, Boundaries along_y = periodic) {
  return {
      .axes = {{16, periodic}, {16, along_y}}, .viscosity = 1e-5, .settings = std::move(settings)};
}

UnitBox with_source(const std::string& source) {
  return quiet_box({fmt::format(R"(scalar.c={{diffusivity=0, source="{}"}})", source)});
}

struct Integral {
  const char* source;
  double over_100;  // time units, and the unit square
  double tolerance;
  int most_steps;
};

void expect_integrals(std::initializer_list<Integral> integrals) {
  for (const auto& [source, exact, tolerance, most_steps] : integrals) {
    Trial trial(with_source(source));
    trial->advance(most_steps, 100);
    EXPECT_EQ(trial->time(), 100) << source;
    EXPECT_NEAR(trial.monitor("c.mean") / exact, 1, tolerance) << source;
  }
}

TEST(PrescribedValues, SwitchesAreLandedOn) {
  expect_integrals({
      {"t > 37.1 && t < 37.100001", 1e-6, 1e-6, 400},
      {"(abs(t - 5) < 0.01)*(x < 0.0625 && y < 0.0625)", 0.02 / 256, 1e-9, 300},
      {"t > 0 ? (t <= 1e-3) : 0", 1e-3, 1e-9, 300},
      {"fmod(t, 10) < 0.001", 0.01, 1e-8, 2500},
      {"sin(pi*t/10) > 0.5", 100.0 / 3, 1e-9, 300},
      {"floor(t/30)", 30 + 60 + 30, 1e-9, 200},
      {"max(0, 1 - abs(t - 61)/0.002)", 0.002, 1e-9, 300},
      {"3 + 1e3*max(0, 1 - ((t - 50)/0.1)^2)^2", 300 + 1600.0 / 15, 1e-5, 300},
      {"(t*t - 50*t + 624 < 0)", 2, 1e-9, 300},
      {"t*t + 624 < 50*t", 2, 1e-9, 300},
      {"x < 0.5 ? t > 99.9 : t < 0.1", 0.1, 1e-9, 300},
  });
}

TEST(PrescribedValues, SmoothPulsesAreResolvedOnlyWhileTheyLast) {
  const double root_pi = std::sqrt(pi);
  expect_integrals({
      {"exp(-((t - 61.7)/1e-4)^2)", 1e-4 * root_pi, 1e-6, 600},
      {"exp(-(t - 61.7)*(t - 61.7)/1e-4)", 1e-2 * root_pi, 1e-6, 600},
      {"exp(-((x - 0.5)/0.1)^2 - ((t - 30)/0.01)^2)", 1e-3 * pi, 1e-5, 600},
      {"tanh((t - 20)/1e-3) - tanh((t - 20.01)/1e-3)", 0.02, 1e-5, 600},
      {"1/cosh((t - 70)/0.01)^2", 0.02, 1e-5, 1000},
      {"1/(1 + exp(-1000*(t - 99)))", 1, 1e-6, 800},
      {"1/(1 + ((t - 50)/0.01)^2)", 0.02 * std::atan(5000), 1e-4, 800},
      {"t > 60 ? exp(-(t - 60)/0.1) : 0", 0.1, 1e-4, 400},
      {"(t > 50)*exp(50 - t)*sin(20*(t - 50))", 20.0 / 401, 1e-4, 1500},
      {"sin(pi*t/10)^100", 100 * std::tgamma(50.5) / (root_pi * std::tgamma(51)), 1e-5, 3000},
      {"(t/100)^40", 100.0 / 41, 1e-4, 400},
      {"exp(-t/1e-3)", 1e-3, 1e-4, 400},
  });
}

TEST(PrescribedValues, OscillationsAreFollowedWhereverTheyAct) {
  expect_integrals({
      {"sin(7*t)*(x < 0.0625 && y > 0.9375)", (1 - std::cos(700)) / 7 / 256, 1e-4, 2000},
      {"t > 99 ? cos(300*t) : 0", (std::sin(30000) - std::sin(29700)) / 300, 1e-4, 1000},
      {"2*t*cos(t^2/10)", 10 * std::sin(1000), 1e-4, 3500},
      {"1 + sin(t) + 0.01*sin(32*pi*t/25)", 101 - std::cos(100), 1e-6, 1000},
  });
}

TEST(PrescribedValues, AMovingPatchLeavesItsTraceInEveryCell) {
  for (const auto& [source, exact] :
       {std::pair("abs(x + 0.5 - 20*(t - 50)) < 0.25", 0.025),
        std::pair("abs(t - 50 - x) < 0.005", 0.01),
        std::pair("exp(-((x + 1 - 20*(t - 50))/0.1)^2)", 0.005 * std::sqrt(pi))}) {
    Trial trial(with_source(source));
    trial->advance(3000, 100);
    EXPECT_NEAR(trial.monitor("c.min") / exact, 1, 0.07) << source;
    EXPECT_NEAR(trial.monitor("c.max") / exact, 1, 0.07) << source;
  }
}

// Intervals cannot decide these, or find no bound on them.
TEST(PrescribedValues, AwkwardExpressionsDoNotStallTheRun) {
  expect_integrals({
      {"max(1 + sin(t), 1 + sin(t))", 101 - std::cos(100), 1e-6, 400},
      {"1 + (cos(t) > cos(t))", 100, 1e-9, 400},
      {"1 + abs(max(t, 5) - t)*(t > 5)", 100, 1e-9, 300},
      {"(t - 1)^2 > 0", 100, 1e-9, 300},
      {"t*t - 2*t + 1 >= 0", 100, 1e-6, 1000},
      {"1 + atan(tan(pi*t/50))", 100, 1e-6, 3000},
      {"1 + (x < 2)*sin(t*y/(y + 0.01))/1e9", 100, 1e-9, 700},
      {"sqrt(t)", 2000.0 / 3, 1e-4, 300},
      {"1/(y*(1 + t))*y", std::log(101), 1e-4, 1000},
      {"1 + 0*erfc(y/sqrt(1e-3*t + 1e-9))", 100, 1e-9, 1000},
  });
}

TEST(PrescribedValues, APulseThroughAFaceBringsItsVolume) {
  for (const char* diffusion : {"explicit", "implicit"}) {
    Trial trial(
        UnitBox{.axes = {{32, in_and_out}, {4, slip}},
                .viscosity = 1e-9,
                .inflow_speed = "(t > 3 && t < 3.01)*20",
                .settings = {"scalar.c={diffusivity=0, boundary={x_min={value=1}, y={gradient=0}}}",
                             fmt::format("solver.diffusion={}", diffusion)}});
    EXPECT_EQ(trial.to_time(3).monitor("kinetic_energy"), 0);
    EXPECT_NEAR(trial.to_time(3.01).monitor("kinetic_energy"), 200, 1e-9);
    EXPECT_NEAR(trial.to_time(50).monitor("c.mean"), 0.2, 1e-9) << diffusion;
  }
}

TEST(PrescribedValues, AReadingOnASwitchIsOfTheFlowBeforeIt) {
  Trial trial(quiet_box({R"(forcing.bulk_velocity.x="t > 2 ? 1 : t/10")"}));
  EXPECT_NEAR(trial.to_time(2).monitor("forcing.acceleration_x"), 0.1, 1e-9);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 0.2, 1e-9);
  EXPECT_NEAR(trial.to_step(trial->step() + 1).monitor("forcing.acceleration_x"), 0, 1e-9);
}

// The heater acts on a fluid whose step is a hundred times longer than its response.
TEST(PrescribedValues, ALateHeaterActsAsAnEarlyOne) {
  const auto energy_after = [](double delay) {
    Trial trial(quiet_box({fmt::format(
        R"~(scalar.T={{diffusivity=1e-5, buoyancy=[0, 1], source="(t > {})*sin(2*pi*x)"}})~",
        delay)}));
    return trial.to_time(delay + 0.5).monitor("kinetic_energy");
  };
  // v = t^2 sin(2 pi x) / 2
  EXPECT_NEAR(energy_after(5000) * 256, 1, 1e-3);
}

TEST(PrescribedValues, AStopOnOrBetweenSwitchesChangesNothing) {
  UnitBox box = stirred_box({{12, in_and_out}, {10, moving_walls}});
  box.inflow_speed = "1 + (t > 0.1) + exp(-((t - 0.2)/0.01)^2)";
  box.wall_velocity = {"sign(sin(40*t))", "0", "0"};
  box.settings = {R"(body.b={shape="sphere", center=[0.5, 0.5], radius=0.2})"};
  const Case setup = box.to_case();
  Trial straight(setup);
  straight.to_step(160);
  Trial stopped(setup);
  for (int step = 1; step < 160; step += stopped->time() < 0.11 ? 1 : 17) {
    Trial resumed(setup, *stopped.to_step(step));
    expect_identical(straight, resumed.to_step(160));
  }
}

TEST(PrescribedValues, SettleWhenTheirLastTermDoes) {
  const auto settles_at = [](const std::string& source) {
    UnitBox box = with_source(source);
    box.settings.emplace_back("time.end=1e6");
    return settling_time(box.to_case());
  };
  EXPECT_NEAR(settles_at("(abs(t - 777) < 1e-6)*(hypot(x, y) < 0.01)"), 777.000001, 1e-9);
  EXPECT_NEAR(settles_at("t - max(0, t - 5)"), 5, 1e-9);
  EXPECT_NEAR(settles_at("y*exp(-t)"), std::log(1e6), 1e-6);
  EXPECT_NEAR(settles_at("t > 300 ? 1 - exp(-(t - 300)) : 0"), 300 + std::log(1e6), 1e-3);
  EXPECT_GE(settles_at("sin(t)*(x < 0.01)"), 1e6 - 1);
  EXPECT_EQ(settles_at("t > 2e6"), -never);
}

}  // namespace
}  // namespace squall

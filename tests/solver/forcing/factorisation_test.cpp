// A forcing or a source is evaluated from tables, and must act as its expression says.
#include "solver/forcing/factorisation.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

Factorisation plan_of(const std::string& text) {
  const Case setup = UnitBox{.axes = {{6}, {5}, {7}}, .acceleration = {text, "0", "0"}}.to_case();
  const Axes axes(setup);
  return {setup.forcing.acceleration[0], axes.internal[0], axes, false};
}

TEST(Factorisation, NeedsNoTableOverTheMeshForProductsOfFewCoordinates) {
  for (const char* text : {"1 - (u - 3*w)/2 + -v*4", "5*exp(-((x - 5.5)/0.4)^2)*(1 - z^2 - u)",
                           "sin(x)*sin(y)*cos(z)/(1 + t)", "sin(4*x - t)*exp(-20*(1 - abs(z)))",
                           "x > 0.5 && y < 0.2 ? -100*u : sin(t)"}) {
    const Factorisation plan = plan_of(text);
    EXPECT_FALSE(std::ranges::any_of(plan.tables, &TablePlan::is_whole)) << text;
  }
}

TEST(Factorisation, RefillsOnlyWhatChangesEverywhere) {
  const auto refilled = [](const char* text) {
    return std::ranges::count_if(plan_of(text).tables, [](const TablePlan& table) {
      return table.is_whole && table.changes();
    });
  };
  EXPECT_EQ(refilled("exp(-x^2 - y^2 - z^2)*(sin(t) - u)"), 0);
  EXPECT_EQ(refilled("sin(x + y + z)*cos(x - t) + t*y"), 0);
  EXPECT_EQ(refilled("exp(-(x - t)^2 - y^2 - z^2)"), 1);
  EXPECT_EQ(refilled("-(z < 0.3)*(1 + sqrt(u^2 + v^2))*u"), 1);
}

// In a uniform stream, a source is the rate of change of a scalar that starts from zero.
TEST(Factorisation, GivesTheExpressionsValueInEveryCell) {
  constexpr double dt = 1e-9;
  for (const char* text :
       {"2", "t", "u - 3*v", "x*y*z", "sin(x + y + z)", "exp(-(x - t)^2 - y^2 - z^2)*cos(t)",
        "(1 + x)*(y - u)/(2 + z)", "x > 0.5 ? sqrt(x - 0.5)*u : log(1 - 2*x*y)*v*abs(v)",
        "u > 0.1*x ? y : -z", "x*(y - u)*abs(y - u)", "(x + u)*(y + v)*(z + w)*(t + u)*(x - v)",
        "x*u + y*u + z*u + t*u + x*v + y*v + sin(x*y*z*t) + cos(x*y*z + t)", "x/(2 + u*v) - y/w",
        "hypot(u - sin(x*y*z), v*cos(t - y))"}) {
    const UnitBox box{
        .axes = {{37, periodic}, {5, periodic, stretched}, {6, periodic}},
        .initial = {"0.07", "-0.2", "0.3"},
        .settings = {"initial.time=0.4", fmt::format("time.dt={}", dt),
                     fmt::format("scalar.c={{ diffusivity = 0, source = '{}' }}", text)}};
    const Case setup = box.to_case();
    Trial trial(setup);
    const double error = trial.to_step(1).mean_error(trial.scalar(), [&](Point at) {
      return dt * setup.scalars[0].source(Variables{at[0], at[1], at[2], 0.4, 0.07, -0.2, 0.3});
    });
    EXPECT_LT(error, 1e-6 * dt) << text;
  }
}

TEST(Forcing, TurnsAUniformFlowAtTheRateOfRotation) {
  Case setup = UnitBox{.axes = {{4, periodic}, {5, periodic}},
                       .initial = {"1", "0", "0"},
                       .acceleration = {"2*v", "-2*u", "0"}}
                   .to_case();
  setup.time.dt = 1e-3;
  Trial trial(setup);
  trial.to_step(500);
  EXPECT_LT(trial.error(Quantity::velocity, 0, [](Point) { return std::cos(1.0); }), 1e-9);
  EXPECT_LT(trial.error(Quantity::velocity, 1, [](Point) { return -std::sin(1.0); }), 1e-9);
}

// max(f, -1e9) is f, but cannot be taken apart.
TEST(Forcing, AgreesWithAnUndividedOneInFlowAndStep) {
  UnitBox box = stirred_box({{9, walls, stretched}, {8, periodic}, {7, slip}});
  box.acceleration = {"3 + 40*v - x*u", "w/2*cos(t + y) - 40*u", "u - 9*w*(z > 0.5)"};
  Trial divided(box);
  for (std::string& part : box.acceleration) part = fmt::format("max({}, -1e9)", part);
  Trial undivided(box);
  EXPECT_LT(velocity_difference(divided.to_step(20), undivided.to_step(20)), 1e-7);
  EXPECT_NEAR(divided->time() / undivided->time(), 1, 1e-7);
}

}  // namespace
}  // namespace squall

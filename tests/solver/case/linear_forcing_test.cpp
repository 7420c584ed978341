// A forcing that is linear in the velocity is not interpreted, and must act as if it were.
#include <gtest/gtest.h>

#include <cmath>

#include "solver/case/linear_form.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

std::optional<LinearForm> form_of(const std::string& text) {
  const UnitBox box{.axes = {{4, periodic}, {4, periodic}, {4, periodic}},
                    .acceleration = {text, "0", "0"}};
  return linear_form(box.to_case().forcing.acceleration[0]);
}

TEST(LinearForcing, IsRecognisedInSumsAndConstantFactors) {
  const LinearForm form = form_of("1 - (u - 3*w)/2 + -v*4").value_or(LinearForm{});
  EXPECT_EQ(form.constant, 1);
  EXPECT_EQ(form.per_velocity, (std::array{-0.5, -4.0, 1.5}));
  for (const char* text : {"u*v", "1/u", "x*u", "t + u", "abs(u)", "u^2", "u > 0 ? u : 0"}) {
    EXPECT_FALSE(form_of(text).has_value()) << text;
  }
}

TEST(LinearForcing, TurnsAUniformFlowAtTheRateOfRotation) {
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

TEST(LinearForcing, AgreesWithTheInterpretedOneInFlowAndStep) {
  UnitBox box = stirred_box({{9, walls, stretched}, {8, periodic}, {7, slip}});
  box.acceleration = {"3 + 40*v - u", "w/2 - 40*u", "u - 90*w"};
  Trial linear(box);
  box.acceleration[0] += " + 0*x";
  Trial interpreted(box);
  EXPECT_LT(velocity_difference(linear.to_step(20), interpreted.to_step(20)), 1e-7);
  EXPECT_NEAR(linear->time() / interpreted->time(), 1, 1e-7);
}

}  // namespace
}  // namespace squall

// The adaptive step is stable and accurate however a flow starts, and a blow-up is caught.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solver/errors.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;
using std::numbers::pi;
using testing::HasSubstr;

// Steps one at a time, and returns the largest fraction of the stability limit that a step took.
double largest_cfl(Trial& trial, double until) {
  double largest = 0;
  while (trial->time() < until) {
    trial->advance(trial->step() + 1, until);
    largest = larger(largest, trial.monitor("cfl"));
  }
  return largest;
}

UnitBox still_box(const std::string& acceleration) {
  return {.axes = {{16, periodic}, {16, periodic}},
          .viscosity = 0,
          .acceleration = {acceleration, "0", "0"}};
}

TEST(StepSize, SettlesAtTheAdvectiveLimit) {
  UnitBox box = still_box("0");
  box.initial = {"2", "-1", "0"};
  Trial trial(box);
  // Four stages are stable up to a summed Courant number of sqrt(8).
  const double limit = std::sqrt(8) / (16 * (2 + 1));
  EXPECT_NEAR(trial.to_step(30)->dt() / limit, 0.8, 0.02);
}

TEST(StepSize, KeepsToTheViscousLimit) {
  UnitBox box = stirred_box({{12, walls, stretched}, {10, walls}, {9, periodic, stretched}}, 5);
  box.settings.emplace_back("time.cfl=1");
  Trial trial(box);
  double energy = trial.monitor("kinetic_energy");
  for (int step = 10; step <= 200; step += 10) {
    EXPECT_LT(trial.to_step(step).monitor("kinetic_energy"), energy);
    energy = trial.monitor("kinetic_energy");
  }
}

TEST(StepSize, LidStartsAFluidAtRest) {
  Trial trial(UnitBox{.axes = {{24, walls}, {24, moving_walls, stretched}},
                      .viscosity = 1e-3,
                      .wall_velocity = {"y", "0", "0"}});
  EXPECT_LE(largest_cfl(trial, 3), 1);
  EXPECT_LT(largest_magnitude(trial.fields(Quantity::face_velocity)), 1);
}

TEST(StepSize, LidThatStartsLate) {
  const auto energy_after = [](double delay) {
    Trial trial(UnitBox{.axes = {{16, walls}, {16, moving_walls}},
                        .viscosity = 1e-3,
                        .wall_velocity = {fmt::format("y*5*max(0, tanh(t - {}))", delay)}});
    return trial.to_time(delay + 2).monitor("kinetic_energy");
  };
  EXPECT_NEAR(energy_after(7) / energy_after(0), 1, 0.02);
}

TEST(StepSize, ConstantForcingFromRest) {
  Trial trial(still_box("10"));
  EXPECT_LE(largest_cfl(trial, 1), 1);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 10, 1e-12);
}

TEST(StepSize, ForcingThatStartsFromZero) {
  Trial trial(still_box("sin(t)"));
  EXPECT_LE(largest_cfl(trial, 2 * pi + 1), 1);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 1 - std::cos(1), 1e-3);
}

TEST(StepSize, ForcingSwitchedOnLate) {
  Trial trial(still_box("t > 5 ? 10 : 0"));
  EXPECT_LE(largest_cfl(trial, 6), 1);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 10, 0.5);
}

TEST(StepSize, BulkVelocityFromRest) {
  UnitBox box{.axes = {{16, periodic}, {16, walls}}, .viscosity = 1e-4};
  box.settings = {R"toml(forcing.bulk_velocity.x="20*t^2")toml"};
  Trial trial(box);
  EXPECT_LE(largest_cfl(trial, 1), 1);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 20, 1e-12);
}

// The sponge relaxes a hundred times faster than the flow crosses a cell.
TEST(StepSize, StiffSponge) {
  Trial trial(still_box("2000*(1 - u)"));
  trial.to_time(0.1);
  EXPECT_LT(trial.error(Quantity::velocity, 0, [](Point) { return 1; }), 1e-9);
}

TEST(StepSize, StiffSpongeInPartOfTheDomain) {
  UnitBox box = stirred_box({{16, periodic}, {16, slip}});
  box.acceleration = {"x > 0.8 ? -2000*u : 0", "x > 0.8 ? -2000*v : 0", "0"};
  Trial trial(box);
  const double energy = trial.monitor("kinetic_energy");
  EXPECT_LT(trial.to_time(0.2).monitor("kinetic_energy"), energy);
}

TEST(StepSize, NothingMovesAndNothingLimits) {
  Trial trial(still_box("0"));
  EXPECT_EQ(trial.to_time(1e6)->time(), 1e6);
  EXPECT_EQ(trial.monitor("kinetic_energy"), 0);
}

TEST(StepSize, HitsTimesExactlyAndLeavesNoSliver) {
  Trial trial(stirred_box({{16, periodic}, {12, walls, stretched}}));
  for (int k = 1; k <= 12; ++k) {
    EXPECT_EQ(trial.to_time(k * 0.1)->time(), k * 0.1);
    EXPECT_GE(trial.monitor("cfl"), 0.35);
    EXPECT_LE(trial.monitor("cfl"), 1);
  }
}

TEST(StepSize, FixedStepGainsNoStepFromRoundOff) {
  UnitBox box = stirred_box({{8, periodic}, {8, walls}});
  box.settings.emplace_back("time.dt=0.01");
  Trial trial(box);
  for (int k = 1; k <= 30; ++k) EXPECT_EQ(trial.to_time(k * 0.1)->step(), 10 * k);
}

TEST(StepSize, HeedsTheLargestAllowed) {
  UnitBox box = stirred_box({{8, periodic}, {8, walls}});
  box.settings.emplace_back("time.max_dt=0.001");
  Trial trial(box);
  EXPECT_NEAR(trial.to_step(25)->time(), 0.025, 1e-15);
}

std::string divergence_message(Trial& trial, double until) {
  try {
    trial.to_time(until).monitor("step");
  } catch (const Diverged& error) {
    return error.what();
  }
  return "";
}

// The forcing is NaN on one face, at x = 0.25 and y = 0.6875, from t = 0.1 on.
TEST(Guard, OneNanStopsTheRunAndSaysWhereAndWhen) {
  for (const Precision precision : {Precision::float64, Precision::float32}) {
    UnitBox box = stirred_box({{8, periodic}, {8, walls}});
    box.acceleration[0] = "t > 0.1 && hypot(x - 0.25, y - 0.6875) < 0.01 ? sqrt(-t) : 0";
    box.settings.emplace_back("time.dt=0.01");
    Trial trial(box.to_case(precision));
    const std::string message = divergence_message(trial, 1000);
    EXPECT_THAT(message, HasSubstr(fmt::format("step {}", trial->step())));
    EXPECT_THAT(message, HasSubstr("0.6875"));
    EXPECT_NEAR(trial->time(), 0.1, 0.025);
  }
}

TEST(Guard, UnstableFixedStepStopsTheRun) {
  UnitBox box = stirred_box({{16, periodic}, {16, walls}});
  box.settings.emplace_back("time.dt=1");
  Trial trial(box);
  EXPECT_THAT(divergence_message(trial, 1e6), HasSubstr("step"));
  EXPECT_LT(trial->step(), 100);
}

// u = 1/(1 - t). An adaptive step must not shrink for ever.
TEST(Guard, BlowUpInFiniteTimeStopsTheRun) {
  UnitBox box = still_box("u^2");
  box.initial[0] = "1";
  Trial trial(box);
  EXPECT_THAT(divergence_message(trial, 2), HasSubstr("step"));
  EXPECT_NEAR(trial->time(), 1, 0.01);
}

TEST(Guard, InitialNanIsBadInput) {
  UnitBox box = still_box("0");
  box.initial[1] = "sqrt(x - 0.5)";
  EXPECT_THROW(Trial{box}, InputError);
}

}  // namespace
}  // namespace squall

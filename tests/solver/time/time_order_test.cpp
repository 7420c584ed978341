// Each Runge-Kutta table is third order, whatever depends on time.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

class TimeOrder : public testing::TestWithParam<Scheme> {
 protected:
  static constexpr double duration = 0.5;
  static constexpr int coarse_steps = 160;

  static Trial solve(const UnitBox& box, int steps) {
    Case setup = box.to_case(Precision::float64, GetParam());
    setup.time.dt = duration / steps;
    Trial trial(setup);
    trial.to_step(steps);
    return trial;
  }

  static void expect_third_order(double coarse_error, double fine_error) {
    const double order = std::log2(coarse_error / fine_error);
    fmt::print("error {:.2e}, order {:.2f}\n", fine_error, order);
    EXPECT_GE(order, 2.9);
  }

  // For a flow that the mesh holds without error.
  static void expect_third_order_towards(const UnitBox& box,
                                         const std::function<double(Point)>& u) {
    expect_third_order(solve(box, coarse_steps).error(Quantity::velocity, 0, u),
                       solve(box, 2 * coarse_steps).error(Quantity::velocity, 0, u));
  }

  // For any flow: the mesh's own error cancels between solutions on the same mesh.
  static void expect_third_order_by_halving(const UnitBox& box) {
    Trial coarse = solve(box, coarse_steps);
    Trial middle = solve(box, 2 * coarse_steps);
    Trial fine = solve(box, 4 * coarse_steps);
    expect_third_order(velocity_difference(coarse, middle), velocity_difference(middle, fine));
  }

  static UnitBox channel() {
    return stirred_box({{8, periodic}, {9, walls, stretched}, {7, slip}});
  }
};

// du/dt = -2 t u^2 gives u = 1/(1 + t^2).
TEST_P(TimeOrder, UniformFlowUnderNonlinearDrag) {
  const UnitBox box{.axes = {{4, periodic}, {4, periodic}},
                    .initial = {"1", "0", "0"},
                    .acceleration = {"-2*t*u^2", "0", "0"}};
  expect_third_order_towards(box, [](Point) { return 1 / (1 + duration * duration); });
}

TEST_P(TimeOrder, OscillatingCouetteFlow) {
  const UnitBox box{.axes = {{4, periodic}, {6, moving_walls, stretched}},
                    .viscosity = 0.02,
                    .acceleration = {"5*y*cos(5*t)", "0", "0"},
                    .wall_velocity = {"y*sin(5*t)", "0", "0"}};
  expect_third_order_towards(box, [](Point at) { return at[1] * std::sin(5 * duration); });
}

TEST_P(TimeOrder, EddiesInAChannel) { expect_third_order_by_halving(channel()); }

TEST_P(TimeOrder, WallsThatVaryInTime) {
  expect_third_order_by_halving(
      stirred_box({{8, moving_walls}, {9, moving_walls, stretched}, {7, moving_walls}}));
}

TEST_P(TimeOrder, ForcingThatVariesInTime) {
  UnitBox box = channel();
  box.acceleration = {"3*sin(2*pi*y - 7*t) + v", "x*cos(9*t) - u", "-t*w"};
  expect_third_order_by_halving(box);
}

TEST_P(TimeOrder, BulkVelocityThatVariesInTime) {
  UnitBox box = channel();
  box.settings.emplace_back(R"toml(forcing.bulk_velocity.x="0.3 + sin(5*t)")toml");
  expect_third_order_by_halving(box);
}

INSTANTIATE_TEST_SUITE_P(Tables, TimeOrder,
                         testing::Values(Scheme::shu_osher, Scheme::wray, Scheme::four_stages),
                         [](const auto& test) -> std::string {
                           if (test.param == Scheme::four_stages) return "FourStages";
                           return test.param == Scheme::wray ? "Wray" : "ShuOsher";
                         });

}  // namespace
}  // namespace squall

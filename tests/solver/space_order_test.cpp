// Velocity and pressure approach exact solutions at second order in the cell size.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "app/validation/exact_flow.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

void expect_second_order(const ExactFlow& exact) {
  const Convergence found = measure_convergence(exact, *open_test_device());
  fmt::print("{:<42} velocity {:.2e}, order {:.2f}; pressure {:.2e}, order {:.2f}\n",
             exact.box.description(), found.error.velocity, found.order.velocity,
             found.error.pressure, found.order.pressure);
  EXPECT_TRUE(found.is_second_order()) << exact.box.description();
}

TEST(SpaceOrder, DecayingVortices) {
  for (const Stretching spacing : {uniform, stretched}) {
    for (const auto& axes : every_boundary({{24, periodic, spacing}, {20, periodic, spacing}},
                                           {periodic, slip, moving_walls})) {
      expect_second_order(decaying_vortices(axes));
    }
  }
}

// Over all values of `first`, each boundary that lets no flow in or out meets each axis.
Boundaries rotated(std::size_t first, int axis) {
  return closed_boundaries[(first + axis) % closed_boundaries.size()];
}

TEST(SpaceOrder, WallsSlipAndPeriodicOnEveryStretchedAxisIn2D) {
  for (std::size_t n = 0; n < closed_boundaries.size(); ++n) {
    expect_second_order(
        manufactured_flow({{20, rotated(n, 0), stretched}, {18, rotated(n, 1), stretched}}));
  }
}

TEST(SpaceOrder, WallsSlipAndPeriodicOnEveryStretchedAxisIn3D) {
  for (std::size_t n = 0; n < closed_boundaries.size(); ++n) {
    expect_second_order(manufactured_flow({{13, rotated(n, 0), stretched},
                                           {11, rotated(n, 1), stretched},
                                           {13, rotated(n, 2), stretched}}));
  }
}

TEST(SpaceOrder, UniformAxesIn3D) {
  expect_second_order(manufactured_flow({{12, periodic}, {10, walls}, {10, slip}}));
}

}  // namespace
}  // namespace squall

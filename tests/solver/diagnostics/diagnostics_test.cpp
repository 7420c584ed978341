// Monitor values and derived fields against exact ones.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;
using std::cos;
using std::sin;
using std::numbers::pi;

void expect_second_order(const std::string& name, double amplitude,
                         const std::function<double(int)>& error) {
  expect_order(1.9, name, amplitude, 32, error);
}

// One cell of the Taylor-Green vortex, between its planes of symmetry.
Trial vortex(int cells) {
  const BoxAxis axis{cells, slip, stretched};
  return Trial(
      UnitBox{.axes = {axis, axis, axis},
              .viscosity = 0.01,
              .initial = {"sin(pi*x)*cos(pi*y)*cos(pi*z)", "-cos(pi*x)*sin(pi*y)*cos(pi*z)", "0"}});
}

Point vortex_vorticity(Point at) {
  const auto [x, y, z] = Point{pi * at[0], pi * at[1], pi * at[2]};
  return {-pi * cos(x) * sin(y) * sin(z), -pi * sin(x) * cos(y) * sin(z),
          2 * pi * sin(x) * sin(y) * cos(z)};
}

TEST(Diagnostics, EnergyAndDissipationOfAVortex) {
  expect_second_order("kinetic_energy", 0.125,
                      [](int cells) { return vortex(cells).monitor("kinetic_energy") - 0.125; });
  expect_second_order("dissipation", 0.01 * 0.75 * pi * pi, [](int cells) {
    return vortex(cells).monitor("dissipation") - 0.01 * 0.75 * pi * pi;
  });
}

TEST(Diagnostics, FieldsOfAVortex) {
  expect_second_order("velocity", 1, [](int cells) {
    return vortex(cells).error(Quantity::velocity, 1, [](Point at) {
      return -cos(pi * at[0]) * sin(pi * at[1]) * cos(pi * at[2]);
    });
  });
  // This also holds the pressure to a mean of zero.
  expect_second_order("pressure", 0.375, [](int cells) {
    return vortex(cells).error(Quantity::pressure, 0, [](Point at) {
      return (cos(2 * pi * at[0]) + cos(2 * pi * at[1])) * (cos(2 * pi * at[2]) + 2) / 16;
    });
  });
  for (int axis = 0; axis < 3; ++axis) {
    expect_second_order("vorticity", pi, [&](int cells) {
      return vortex(cells).error(Quantity::vorticity, axis,
                                 [&](Point at) { return vortex_vorticity(at)[axis]; });
    });
  }
  // Q = -(du_i/dx_j)(du_j/dx_i)/2
  expect_second_order("q_criterion", pi * pi, [](int cells) {
    return vortex(cells).error(Quantity::q_criterion, 0, [](Point at) {
      const auto [x, y, z] = Point{pi * at[0], pi * at[1], pi * at[2]};
      return -std::pow(pi * cos(z), 2) * cos(x + y) * cos(x - y);
    });
  });
}

TEST(Diagnostics, DissipationIsTheLossOfEnergy) {
  UnitBox box = stirred_box({{9, periodic, stretched}, {8, walls, stretched}, {7, wall_and_slip}});
  box.settings.emplace_back("time.dt=1e-5");
  Trial trial(box);
  const double before = trial.monitor("kinetic_energy");
  const double dissipation = trial.to_step(1).monitor("dissipation");
  const double after = trial.to_step(2).monitor("kinetic_energy");
  EXPECT_NEAR((before - after) / 2e-5 / dissipation, 1, 1e-7);
}

// A flow along one axis between walls across another.
class Channel : public testing::TestWithParam<std::array<int, 2>> {
 protected:
  static int along() { return GetParam()[0]; }
  static int across() { return GetParam()[1]; }
  static std::string named(const std::string& prefix) { return prefix + axis_names[along()]; }

  static UnitBox box(int cells, Boundaries kind) {
    UnitBox result{.axes = {{2}, {2}, {2}}, .viscosity = 0.5};
    result.axes[across()] = {cells, kind, stretched};
    return result;
  }
  static double shear(Trial& trial, int side) {
    return trial.monitor(named(face_name(across(), side) + ".shear_"));
  }
};

TEST_P(Channel, CouetteFlowIsExact) {
  UnitBox couette = box(7, moving_walls);
  couette.initial[along()] = std::string("3*") + axis_names[across()] + " - 1";
  couette.wall_velocity = couette.initial;
  Trial trial(couette);
  trial.to_step(5);
  EXPECT_NEAR(shear(trial, 0), 1.5, 1e-12);
  EXPECT_NEAR(shear(trial, 1), -1.5, 1e-12);
  EXPECT_NEAR(trial.monitor("dissipation"), 4.5, 1e-12);
  EXPECT_NEAR(trial.monitor(named("bulk_velocity_")), 0.5, 1e-12);
  EXPECT_LT(fastest(trial->changes()), 1e-11);
  const double vorticity = across() == (along() + 1) % 3 ? -3 : 3;
  EXPECT_LT(
      trial.error(Quantity::vorticity, 3 - along() - across(), [&](Point) { return vorticity; }),
      1e-12);
  EXPECT_LT(trial.error(Quantity::q_criterion, 0, [](Point) { return 0; }), 1e-12);
}

// u = 6 s (1 - s) needs an acceleration of 12 viscosity, which the two walls take up.
TEST_P(Channel, PoiseuilleFlowAtAGivenBulkVelocity) {
  expect_second_order("acceleration", 6, [](int cells) {
    UnitBox poiseuille = box(cells / 2, walls);
    poiseuille.initial[along()] = fmt::format("6*{0}*(1 - {0})", axis_names[across()]);
    poiseuille.settings = {named("forcing.bulk_velocity.") + "=1"};
    Trial trial(poiseuille);
    trial.to_time(0.3);
    const double acceleration = trial.monitor(named("forcing.acceleration_"));
    EXPECT_NEAR(trial.monitor(named("bulk_velocity_")), 1, 1e-13);
    EXPECT_NEAR(shear(trial, 0) + shear(trial, 1), acceleration, 1e-5);
    EXPECT_NEAR(shear(trial, 0), acceleration / 2, 1e-3);
    return acceleration - 6;
  });
}

INSTANTIATE_TEST_SUITE_P(Orientations, Channel,
                         testing::Values(std::array{0, 1}, std::array{0, 2}, std::array{1, 0},
                                         std::array{1, 2}, std::array{2, 0}, std::array{2, 1}));

TEST(Diagnostics, AccelerationOfAVaryingBulkVelocity) {
  Trial trial(
      UnitBox{.axes = {{4, periodic}, {4, slip}},
              .acceleration = {"0.25", "0", "0"},
              .settings = {R"toml(forcing.bulk_velocity.x="sin(t)")toml", "time.max_dt=0.001"}});
  trial.to_time(0.1);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), sin(0.1), 1e-14);
  EXPECT_NEAR(trial.monitor("forcing.acceleration_x"), cos(0.1) - 0.25, 1e-4);
}

TEST(Diagnostics, GravityIsHeldByPressureAlone) {
  Trial trial(
      UnitBox{.axes = {{5, walls}, {9, slip, stretched}}, .acceleration = {"2", "-10", "0"}});
  trial.to_step(10);
  EXPECT_LT(largest_magnitude(trial.fields(Quantity::face_velocity)), 1e-13);
  EXPECT_LT(trial.error(Quantity::pressure, 0,
                        [](Point at) { return 2 * (at[0] - 0.5) - 10 * (at[1] - 0.5); }),
            1e-12);
}

}  // namespace
}  // namespace squall

// Mass, momentum and kinetic energy are conserved to round-off.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/measures.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

class Divergence : public testing::TestWithParam<Precision> {
 protected:
  void expect_round_off(const std::vector<std::vector<BoxAxis>>& boxes) {
    const double epsilon = GetParam() == Precision::float32
                               ? std::numeric_limits<float>::epsilon()
                               : std::numeric_limits<double>::epsilon();
    for (const std::vector<BoxAxis>& axes : boxes) {
      const UnitBox box = stirred_box(axes);
      Trial trial(box.to_case(GetParam()));
      const double roundings = relative_divergence(trial.to_step(3)) / epsilon;
      EXPECT_LE(roundings, 10) << box.description();
      worst_ = larger(worst_, roundings);
      ++cases_;
    }
  }

  void TearDown() override { fmt::print("{} cases, at most {:.2f} epsilon\n", cases_, worst_); }

  // Bit n of the mask stretches axis n.
  static std::vector<BoxAxis> spaced(const std::vector<int>& cells, unsigned mask) {
    std::vector<BoxAxis> axes;
    axes.reserve(cells.size());
    for (const int count : cells) {
      axes.push_back({count, periodic, ((mask >> axes.size()) & 1U) != 0 ? stretched : uniform});
    }
    return axes;
  }

 private:
  int cases_ = 0;
  double worst_ = 0;
};

TEST_P(Divergence, WallsSlipAndPeriodicWithEverySpacingIn2D) {
  for (unsigned mask = 0; mask < 4; ++mask) {
    expect_round_off(every_boundary(spaced({12, 9}, mask),
                                    {closed_boundaries.begin(), closed_boundaries.end()}));
  }
}

TEST_P(Divergence, WallsSlipAndPeriodicIn3D) {
  for (const unsigned mask : {0U, 7U}) {
    expect_round_off(every_boundary(spaced({8, 5, 6}, mask),
                                    {closed_boundaries.begin(), closed_boundaries.end()}));
  }
}

// The pressure equation tells only periodic axes from bounded ones.
TEST_P(Divergence, MixedSpacingsIn3D) {
  for (unsigned mask = 1; mask < 7; ++mask) {
    expect_round_off(every_boundary(spaced({6, 9, 8}, mask), {periodic, moving_walls}));
  }
}

TEST_P(Divergence, PrimeSizes) {
  for (const unsigned mask : {0U, 7U}) {
    expect_round_off(every_boundary(spaced({13, 17, 11}, mask), {periodic, moving_walls}));
    expect_round_off(every_boundary(spaced({97, 61}, mask), {periodic, moving_walls}));
  }
}

TEST_P(Divergence, AxesOfOneTwoAndThreeCells) {
  const std::vector<std::vector<int>> sizes{{1, 6},    {6, 1},    {2, 3},    {3, 2},    {2, 2},
                                            {1, 2, 3}, {3, 1, 2}, {2, 3, 1}, {1, 1, 5}, {2, 2, 2}};
  for (const unsigned mask : {0U, 7U}) {
    std::vector<std::vector<BoxAxis>> boxes;
    for (const std::vector<int>& cells : sizes) {
      for (const auto& axes : every_boundary(spaced(cells, mask), {periodic, moving_walls})) {
        // Without a periodic axis, a single row of cells has no room for any flow.
        const auto can_flow = [](const BoxAxis& axis) { return axis.cells > 1; };
        if (std::ranges::count_if(axes, can_flow) > 1 ||
            std::ranges::count(axes, periodic, &BoxAxis::boundaries) > 0) {
          boxes.push_back(axes);
        }
      }
    }
    expect_round_off(boxes);
  }
}

// The usual pivot recurrence of a tridiagonal solve cancels over so many rows.
TEST_P(Divergence, FourThousandRows) {
  for (const Stretching spacing : {uniform, stretched}) {
    for (const Boundaries kind : {periodic, walls}) {
      expect_round_off({{{8, periodic}, {4096, kind, spacing}},
                        {{4096, kind, spacing}, {4, slip}, {3, periodic}}});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Precisions, Divergence,
                         testing::Values(Precision::float64, Precision::float32),
                         [](const auto& test) {
                           return test.param == Precision::float64 ? "Double" : "Single";
                         });

class Conservation : public testing::TestWithParam<std::string> {};

// At a Courant number of 1e-4 a Runge-Kutta step loses (1e-4)^4/12 of the energy, which is below
// round-off. An operator that did not conserve it would change it in proportion to the velocity's
// own change, which the test holds to be a billion times the tolerance.
TEST_P(Conservation, KineticEnergyWithoutViscosity) {
  auto boxes = every_boundary({{9, periodic, stretched}, {8}, {7, periodic, stretched}},
                              {periodic, slip, moving_walls});
  for (const auto& axes : every_boundary({{12, periodic, stretched}, {11, periodic, stretched}},
                                         {periodic, slip, moving_walls})) {
    boxes.push_back(axes);
  }
  boxes.push_back({{7, walls, stretched}, {9, periodic, stretched}, {8, slip, stretched}});
  boxes.push_back({{7, periodic}, {9, periodic}, {8, periodic}});
  double worst = 0;
  for (const auto& axes : boxes) {
    UnitBox box = stirred_box(axes, 0);
    box.settings = {"initial.noise=1", "time.dt=2e-6", GetParam()};
    Trial start(box);
    Trial end(box);
    end.to_step(10);
    const double change = std::abs(kinetic_energy(end) / kinetic_energy(start) - 1);
    EXPECT_LE(change, 1e-14) << box.description();
    EXPECT_GE(velocity_difference(start, end), 1e-5) << box.description();
    EXPECT_NEAR(end.monitor("kinetic_energy"), kinetic_energy(end), 1e-13) << box.description();
    worst = larger(worst, change);
  }
  fmt::print("{} cases, energy changes by at most {:.1e} of itself\n", boxes.size(), worst);
}

TEST_P(Conservation, MomentumAlongAPeriodicAxis) {
  UnitBox box =
      stirred_box({{9, periodic, stretched}, {8, slip, stretched}, {7, periodic, stretched}});
  box.settings.insert(box.settings.end(), {GetParam(), "solver.diffusion=explicit"});
  Trial trial(box);
  const double x = trial.monitor("bulk_velocity_x");
  const double z = trial.monitor("bulk_velocity_z");
  trial.to_step(20);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), x, 1e-14);
  EXPECT_NEAR(trial.monitor("bulk_velocity_z"), z, 1e-14);
}

INSTANTIATE_TEST_SUITE_P(Orders, Conservation, testing::Values("solver.order=2", "solver.order=4"));

}  // namespace
}  // namespace squall

// Several ranks compute what one does.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "app/validation/comparison.hpp"
#include "solver/case/axes.hpp"
#include "solver/diagnostics/monitor_columns.hpp"
#include "solver/errors.hpp"
#include "tests/properties/random_case.hpp"
#include "tests/support/trial.hpp"
#include "tests/support/world.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

constexpr double forever = std::numeric_limits<double>::infinity();

// Every rank runs the whole case too, and compares its own slab.
class Agreement : public testing::Test {
 protected:
  std::unique_ptr<Simulation> run(const Case& setup, Ranks& ranks, std::int64_t steps) {
    auto simulation = make_simulation(setup, *device_, ranks);
    simulation->start();
    simulation->advance(steps, forever);
    return simulation;
  }

  void expect_same_flow(const std::string& name, const Case& setup, std::int64_t steps) {
    const auto whole = run(setup, alone(), steps);
    const auto split = run(setup, world(), steps);
    const Comparison found = compare(*split, *whole, setup);
    for (const auto& [field, relative] : found.differences) {
      EXPECT_LE(relative, found.tolerance) << field << " in " << name;
      if (setup.precision == Precision::float64) largest_ = larger(largest_, relative);
    }
  }

  void TearDown() override {
    const double largest = world().largest(largest_);
    if (world().leads() && largest > 0) fmt::print("Largest difference: {:.2g}\n", largest);
  }

 private:
  std::unique_ptr<Device> device_ = open_test_device();
  double largest_ = 0;
};

TEST_F(Agreement, OnTheCasesThatCompareDevices) {
  for (const auto& [name, setup] : comparison_cases(Precision::float64)) {
    const bool is_for_gpu_kernels = setup.mesh.cell_count() > 250'000;
    if (!is_for_gpu_kernels || testing_gpu()) expect_same_flow(name, setup, 2);
  }
}

TEST_F(Agreement, WithWallsSlipAndPeriodicOnEveryAxis) {
  const std::vector<Boundaries> kinds(closed_boundaries.begin(), closed_boundaries.end());
  auto meshes = every_boundary({{11}, {13}}, kinds);
  for (int axis = 0; axis < 3; ++axis) {
    for (const Boundaries kind : kinds) {
      std::vector<BoxAxis>& axes = meshes.emplace_back(3, BoxAxis{6, moving_walls});
      axes[axis] = {11, kind, stretched};  // which makes it the slab axis
    }
  }
  // Ranks that share a GPU take turns on it, which is slow.
  for (const std::vector<BoxAxis>& axes : meshes) {
    const UnitBox box = stirred_box(axes);
    expect_same_flow(box.description(), box.to_case(), testing_gpu() ? 3 : 10);
  }
}

// Each rank needs two planes, or three for a wall model on a body.
TEST_F(Agreement, OnRandomCases) {
  const Wishes wishes{.least_cells = 2 * world().size()};
  for (int seed = 0; seed < (testing_gpu() ? 3 : 10); ++seed) {
    const std::string text = random_case(100 * world().size() + seed, wishes);
    const Case setup = case_of(text);
    const int planes = Axes(setup).cells[slab_axis] / world().size();
    if (planes >= 3 || !setup.has_modelled_body()) expect_same_flow(text, setup, 3);
  }
}

// The potential's halo is then three planes, and so reaches past the nearest rank.
TEST_F(Agreement, OnSlabsOfTwoPlanesWithAWideStencil) {
  for (const Boundaries kind : {periodic, moving_walls, in_and_out}) {
    UnitBox box =
        stirred_box({{3, periodic}, {3, moving_walls}, {2 * world().size() + 1, kind, stretched}});
    box.settings.insert(box.settings.end(), {"solver.order=4", "solver.advection=upwind"});
    expect_same_flow(box.description(), box.to_case(), 3);
  }
}

// A device's own transform finds the plane below a slab by itself. The CPU has one for pressure
// faces.
TEST_F(Agreement, WhereTheEndsOfASlabAreTransformedFirst) {
  for (const Boundaries kind : {periodic, moving_walls}) {
    for (const char* order : {"solver.order=2", "solver.order=4"}) {
      UnitBox box =
          stirred_box({{12, in_and_pressure}, {10}, {6 * world().size() + 1, kind, stretched}});
      box.settings.emplace_back(order);
      expect_same_flow(box.description(), box.to_case(), 3);
    }
  }
}

TEST_F(Agreement, WhereThePressuresLinesGoInPieces) {
  if (world().size() == 5) GTEST_SKIP() << "each rank would run the whole of a large mesh";
  const UnitBox box = stirred_box({{512}, {512}, {7, moving_walls, stretched}});
  expect_same_flow(box.description(), box.to_case(), 1);
}

TEST_F(Agreement, OnAwkwardSizesInBothPrecisions) {
  const UnitBox box = stirred_box({{21, periodic}, {22, moving_walls}, {97, walls, stretched}});
  expect_same_flow(box.description(), box.to_case(Precision::float64), 3);
  expect_same_flow(box.description(), box.to_case(Precision::float32), 3);
}

TEST_F(Agreement, OnTheMonitorAndEveryOutputField) {
  UnitBox box = stirred_box({{9, periodic}, {23, moving_walls, stretched}, {8, wall_and_slip}});
  box.settings.emplace_back("forcing.bulk_velocity.x=0.5");
  const Case setup = box.to_case();
  const auto whole = run(setup, alone(), 5);
  const auto split = run(setup, world(), 5);

  const std::vector<double> expected = whole->monitor();
  const std::vector<double> found = split->monitor();
  for (std::size_t n = 0; n < expected.size(); ++n) {
    EXPECT_NEAR(found[n], expected[n], 1e-11 * std::max(1.0, std::abs(expected[n])))
        << monitor_columns(setup)[n].name;
  }
  EXPECT_NEAR(fastest(split->changes()) / fastest(whole->changes()), 1, 1e-11);
  for (std::size_t n = 0; n < quantity_names.size(); ++n) {
    const std::vector<Field> all = read_fields(*whole, static_cast<Quantity>(n));
    const std::vector<Field> mine = read_fields(*split, static_cast<Quantity>(n));
    for (std::size_t array = 0; array < all.size(); ++array) {
      EXPECT_LE(largest_difference(mine[array], all[array]),
                1e-11 * std::max(1.0, largest_magnitude(all)))
          << all[array].info.name;
    }
  }
}

TEST_F(Agreement, OnWhereAndWhenAFlowDiverged) {
  UnitBox box = stirred_box({{8, periodic}, {20, walls}});
  box.acceleration[0] = "y > 0.9 && t > 0.05 ? log(-1 - x) : 0";
  const auto complaint = [&](Ranks& ranks) -> std::string {
    try {
      run(box.to_case(), ranks, 1000);
    } catch (const Diverged& error) {
      return error.what();
    }
    return "";
  };
  const std::string expected = complaint(alone());
  EXPECT_NE(expected, "");
  EXPECT_EQ(complaint(world()), expected);
}

TEST_F(Agreement, MemoryFallsWithTheRanks) {
  const Case setup = stirred_box({{12, periodic}, {12, periodic}, {1500, walls}}).to_case();
  const auto whole = static_cast<double>(run(setup, alone(), 0)->bytes_allocated());
  const auto split = static_cast<double>(run(setup, world(), 0)->bytes_allocated());
  EXPECT_NEAR(split * world().size() / whole, 1, 0.05);
}

}  // namespace
}  // namespace squall

// A solution depends on the case alone.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <cmath>

#include "app/validation/comparison.hpp"
#include "tests/support/measures.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

// Cases with every kind of state: moving walls, forcing and a bulk velocity that vary in time.
std::vector<Case> busy_cases() {
  std::vector<Case> cases;
  for (const std::vector<BoxAxis>& axes : std::vector<std::vector<BoxAxis>>{
           {{12, periodic}, {11, moving_walls, stretched}, {10, slip}},
           {{9, periodic, stretched}, {8, walls, stretched}, {7, periodic, stretched}},
           {{24, periodic}, {15, periodic}}}) {
    UnitBox box = stirred_box(axes);
    box.acceleration = {"v*cos(t)", "sin(2*pi*x - t) - u", "-w"};
    box.settings.emplace_back(R"toml(forcing.bulk_velocity.x="0.3 + t")toml");
    cases.push_back(box.to_case(Precision::float64, Scheme::shu_osher));
    cases.push_back(box.to_case(Precision::float32, Scheme::wray));
  }
  return cases;
}

TEST(Repeatability, AnyThreadCount) {
  const int threads = omp_get_max_threads();
  std::vector<Case> cases = busy_cases();
  for (const auto& [name, setup] : comparison_cases(Precision::float64)) {
    if (!testing_gpu() && setup.mesh.cell_count() <= 18'000) cases.push_back(setup);
  }
  for (const Case& setup : cases) {
    omp_set_num_threads(1);
    Trial one(setup);
    const std::vector<double> monitor = one.to_step(4)->monitor();
    for (const int count : {2, 3}) {
      omp_set_num_threads(count);
      Trial many(setup);
      EXPECT_EQ(many.to_step(4)->monitor(), monitor);
      expect_identical(one, many);
    }
  }
  omp_set_num_threads(threads);
}

// As in a sweep, whose kernels have other shapes.
TEST(Repeatability, WithConcurrentCasesOnTheGpu) {
  if (!testing_gpu()) GTEST_SKIP() << "the CPU's loops are the same in a sweep";
  for (const Precision precision : {Precision::float64, Precision::float32}) {
    for (const auto& [name, setup] : comparison_cases(precision)) {
      SCOPED_TRACE(name);
      std::unique_ptr<Device> shared = open_test_device();
      shared->set_shares_device(true);
      Trial alone(setup);
      Trial concurrent(setup, std::move(shared));
      EXPECT_EQ(alone.to_step(4)->monitor(), concurrent.to_step(4)->monitor());
      expect_identical(alone, concurrent);
    }
  }
}

TEST(Repeatability, ResumedAtAnyStep) {
  constexpr double until = 0.05;
  for (const Case& setup : busy_cases()) {
    Trial straight(setup);
    straight.to_time(until);
    // The last steps before a given time are evened out, so stop among those too.
    const std::int64_t last = straight->step();
    for (const std::int64_t stop : {std::int64_t{0}, std::int64_t{1}, last - 2, last - 1, last}) {
      Trial stopped(setup);
      stopped->advance(stop, until);
      Trial resumed(setup, *stopped);
      expect_identical(straight, resumed.to_time(until));
    }
  }
}

// The straight run is watched too, which must change nothing.
TEST(Repeatability, ResumedWithOpenFacesBodiesScalarsAndImplicitDiffusion) {
  for (const auto& [name, setup] : comparison_cases(Precision::float64)) {
    if (setup.mesh.cell_count() > 18'000) continue;
    SCOPED_TRACE(name);
    Trial straight(setup);
    Trial resumed(setup, *straight.to_step(2));
    straight->monitor();
    fastest(straight->changes());
    expect_identical(straight.to_step(4), resumed.to_step(4));
  }
}

TEST(Repeatability, LookingChangesNothing) {
  constexpr double until = 0.05;
  for (const Case& setup : busy_cases()) {
    Trial watched(setup);
    while (watched->time() < until) {
      watched->monitor();
      fastest(watched->changes());
      for (std::size_t n = 0; n < quantity_names.size(); ++n) {
        watched.fields(static_cast<Quantity>(n));
      }
      watched->advance(watched->step() + 1, until);
    }
    Trial alone(setup);
    expect_identical(watched, alone.to_time(until));
  }
}

TEST(Repeatability, ReadingInPiecesGivesTheWhole) {
  Trial trial(busy_cases().front());
  trial.to_step(2);
  for (std::size_t n = 0; n < quantity_names.size(); ++n) {
    for (const Field& whole : trial.fields(static_cast<Quantity>(n))) {
      std::vector<double> values(whole.values.size());
      for (std::size_t first = 0; first < values.size(); first += 1001) {
        const auto piece =
            std::span(values).subspan(first, std::min<std::size_t>(1001, values.size() - first));
        trial->read(whole.info, Precision::float64, std::as_writable_bytes(piece), first);
      }
      EXPECT_EQ(values, whole.values) << whole.info.name;
    }
  }
}

// One flow, with its streamwise, wall-normal and spanwise directions along the given axes.
Case oriented(const std::array<int, 3>& axis) {
  const auto [a, b, c] = std::array{axis_names[axis[0]], axis_names[axis[1]], axis_names[axis[2]]};
  UnitBox box{.axes = {{}, {}, {}}};
  box.axes[axis[0]] = {10, periodic};
  box.axes[axis[1]] = {7, moving_walls};
  box.axes[axis[2]] = {8, wall_and_slip};
  box.initial[axis[0]] = fmt::format("sin(3*{} + 2*{})", b, c);
  box.initial[axis[1]] = fmt::format("cos(2*pi*{} + {})", a, c);
  box.wall_velocity[axis[2]] = fmt::format("sin(pi*{})*cos(2*pi*{} - t)", c, a);
  box.acceleration[axis[1]] = fmt::format("{}*{}", c, "uvw"[axis[0]]);
  box.settings = {fmt::format("forcing.bulk_velocity.{}=1", a),
                  fmt::format(R"(mesh.{}.map="s^1.3")", b), "time.dt=0.01"};
  return box.to_case();
}

TEST(Repeatability, AnyOrderOfTheAxes) {
  std::array axis{0, 1, 2};
  Trial first(oriented(axis));
  const Field expected = first.to_step(20).fields(Quantity::velocity).front();
  while (std::ranges::next_permutation(axis).found) {
    Trial other(oriented(axis));
    const Field found = other.to_step(20).fields(Quantity::velocity).front();
    EXPECT_LT(difference_when_turned(expected, found, axis), 1e-13) << testing::PrintToString(axis);
  }
}

TEST(Repeatability, TwoDimensionsEqualAnExtrudedThird) {
  UnitBox box = stirred_box({{12, periodic}, {9, moving_walls, stretched}});
  box.settings = {"time.dt=0.01"};
  Trial is_2d(box);
  box.axes.push_back({3, periodic});
  box.initial[2] = box.wall_velocity[2] = "0";
  Trial deep(box);
  const Field plane = is_2d.to_step(20).fields(Quantity::velocity).front();
  EXPECT_LT(largest_difference(plane, deep.to_step(20).fields(Quantity::velocity).front()), 1e-13);
}

}  // namespace
}  // namespace squall

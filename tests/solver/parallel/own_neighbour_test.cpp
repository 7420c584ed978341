// A rank that is its own neighbour computes what one without ranks does. On a GPU its messages go
// through NCCL, and within recorded steps.
#include <gtest/gtest.h>

#include <limits>

#include "app/validation/comparison.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;

class OwnNeighbour : public testing::Test {
 protected:
  void SetUp() override {
    if (testing_gpu() && has_links()) {
      ASSERT_EQ(ranks_->link_gpus(), std::nullopt);
    }
  }

  void expect_same_flow(const std::string& name, const Case& setup) {
    const auto run = [&](Ranks& ranks) {
      auto simulation = make_simulation(setup, *device_, ranks);
      simulation->start();
      simulation->advance(3, std::numeric_limits<double>::infinity());
      return simulation;
    };
    const Comparison found = compare(*run(*ranks_), *run(alone()), setup);
    for (const auto& [field, relative] : found.differences)
      EXPECT_LE(relative, found.tolerance) << field << " in " << name;
  }

 private:
  std::unique_ptr<Device> device_ = open_test_device();
  std::unique_ptr<Ranks> ranks_ = own_neighbour();
};

TEST_F(OwnNeighbour, OnTheCasesThatCompareDevices) {
  for (const auto& [name, setup] : comparison_cases(Precision::float64)) {
    if (testing_gpu() || setup.mesh.cell_count() < 10'000) expect_same_flow(name, setup);
  }
}

TEST_F(OwnNeighbour, WithEveryMessageHiddenBehindTheStep) {
  if (!testing_gpu()) GTEST_SKIP() << "a CPU hides nothing";
  for (const char* order : {"solver.order=2", "solver.order=4"}) {
    UnitBox box = stirred_box({{512}, {512}, {13, periodic, Stretching::stretched}});
    box.settings.insert(box.settings.end(),
                        {order, "solver.diffusion=explicit", "forcing.bulk_velocity.x=1"});
    expect_same_flow(order, box.to_case());
  }
}

}  // namespace
}  // namespace squall

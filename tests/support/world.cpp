#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "solver/parallel/mpi_ranks.hpp"
#include "solver/parallel/placement.hpp"
#include "tests/support/trial.hpp"
#include "tests/support/world.hpp"

namespace squall {
namespace {

std::unique_ptr<Ranks>& joined() {
  static std::unique_ptr<Ranks> ranks = join_mpi();
  return ranks;
}

int run_tests() {
  if (testing_gpu() && find_gpus().count == 0) {
    fmt::print("Skipped, as there is no GPU: {}\n", find_gpus().why_none);
    return 77;
  }
  const auto device = open_test_device();
  const char* direct = std::getenv("SQUALL_GPU_DIRECT");
  if (direct != nullptr && direct == std::string("1")) {
    if (const auto hindrance = world().link_gpus()) {
      fmt::print("{}\n", *hindrance);
      return 1;
    }
  }
  limit_threads(find_placement(world()).cores);
  if (world().leads()) fmt::print("{} ranks on {}\n", world().size(), device->name());
  GTEST_FLAG_SET(brief, !world().leads());
  testing::InitGoogleTest();
  return RUN_ALL_TESTS();
}

}  // namespace

Ranks& world() { return *joined(); }

}  // namespace squall

// GTEST_FILTER chooses among the tests.
int main() {
  const int status = squall::run_tests();
  squall::joined().reset();
  return status;
}

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/support/trial.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (squall::testing_gpu()) {
    const squall::GpuCensus gpus = squall::find_gpus();
    if (gpus.count == 0) {
      fmt::print("Skipped, as there is no GPU: {}\n", gpus.why_none);
      return 77;
    }
  }
  fmt::print("Device: {}\n", squall::open_test_device()->name());
  return RUN_ALL_TESTS();
}

// Tries a property on random cases. A failure prints its case. SQUALL_CASES sets how many each test
// tries.
#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "tests/properties/random_case.hpp"
#include "tests/support/trial.hpp"

namespace squall {

class Properties : public testing::Test {
 protected:
  // Calls test(seed, text) for each case, whose text is make(seed).
  template <class Make, class Test>
  static void for_each_text(const Make& make, const Test& test) {
    const char* setting = std::getenv("SQUALL_CASES");
    const int count = setting == nullptr ? 30 : std::stoi(setting);
    for (int seed = 0; seed < count; ++seed) {
      const std::string text = make(seed);
      SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, text));
      EXPECT_NO_THROW(test(seed, text));
    }
  }

  template <class Test>
  static void for_each_case(const Wishes& wishes, const Test& test) {
    for_each_text([&](int seed) { return random_case(seed, wishes); }, test);
  }

  void expect_within(double tolerance, double error, const std::string& what) {
    EXPECT_LE(std::abs(error), tolerance) << what;
    nearest_ = larger(nearest_, std::abs(error) / tolerance);
  }

  void TearDown() override {
    if (nearest_ > 0) fmt::print("At most {:.2g} of the tolerance\n", nearest_);
  }

 private:
  double nearest_ = 0;
};

}  // namespace squall

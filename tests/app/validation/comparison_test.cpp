// The comparison behind `squall validate` passes what is equal and fails what is not.
#include "app/validation/comparison.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;

UnitBox cavity(double viscosity) { return stirred_box({{9, walls}, {8, moving_walls}}, viscosity); }

TEST(Comparison, DeviceAgreesWithTheCpu) {
  if (!testing_gpu()) GTEST_SKIP() << "needs SQUALL_DEVICE=gpu";
  const Comparison found =
      compare_devices(cavity(0.01).to_case(), 50, *open_test_device(), *open_cpu());
  EXPECT_TRUE(found.agrees());
}

TEST(Comparison, PassesEqualFlowsInEachOfTheirParts) {
  const Case setup = cavity(0.01).to_case();
  Trial a(setup);
  Trial b(setup);
  const Comparison found = compare(*a.to_step(5), *b.to_step(5), setup);
  EXPECT_TRUE(found.agrees());
  EXPECT_EQ(found.differences.size(), 4);  // u, v, pressure and the worst monitor column
}

TEST(Comparison, SeesOnePartInAHundredMillionOfViscosity) {
  Trial a(cavity(0.01));
  Trial b(cavity(0.01 * (1 + 1e-8)));
  EXPECT_FALSE(compare(*a.to_step(50), *b.to_step(50), cavity(0.01).to_case()).agrees());
}

TEST(Comparison, SeesAScalarAndAMonitorColumnThatDifferAlone) {
  const auto dyed = [](const std::string& change) {
    UnitBox box = stirred_box({{9, periodic}, {8, periodic}});
    box.settings = {R"(scalar.dye={ diffusivity = 0.01, initial = "x" })", "probe.a.at=[0.3, 0.3]",
                    change};
    return box.to_case();
  };
  Trial reference(dyed("title=same"));
  reference.to_step(5);
  for (const auto& [change, culprit] : {std::pair("scalar.dye.initial=x+1e-8", "dye"),
                                        std::pair("probe.a.at=[0.3, 0.30000001]", "a.")}) {
    Trial changed(dyed(change));
    const Comparison found = compare(*changed.to_step(5), *reference, dyed(change));
    const auto first = std::ranges::find_if(
        found.differences, [&](const Difference& one) { return one.relative > found.tolerance; });
    ASSERT_NE(first, found.differences.end()) << change;
    EXPECT_TRUE(first->name.starts_with(culprit)) << first->name;
  }
}

// Every scale of a fluid at rest is zero, and 0/0 must not count as a difference.
TEST(Comparison, FluidsAtRestAgree) {
  const Case setup = UnitBox{.axes = {{4, walls}, {4, walls}}}.to_case();
  EXPECT_TRUE(compare_devices(setup, 2, *open_test_device(), *open_cpu()).agrees());
}

TEST(Comparison, OneNanFails) {
  const Field clean{.info = {}, .values = {1, 2, 3}};
  const Field spoilt{.info = {}, .values = {1, std::nan(""), 3}};
  const Comparison found{{{"u", largest_difference(spoilt, clean)}, {"v", 0}}, 1e-4};
  EXPECT_FALSE(found.agrees());
}

TEST(Comparison, CasesFitTheirPrecision) {
  const std::vector<NamedCase> cases = comparison_cases(Precision::float32);
  EXPECT_FALSE(cases.empty());
  for (const auto& [name, setup] : cases) {
    EXPECT_EQ(setup.precision, Precision::float32) << name;
    EXPECT_TRUE(std::isfinite(estimate_step(setup).stable)) << name;
  }
}

}  // namespace
}  // namespace squall

// Probes read the flow at their own place, wherever that is.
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

// Inside, on a slip face, on a periodic one, and where those meet.
constexpr std::array<Point, 4> places{
    {{0.37, 0.61, 0.23}, {0.8, 0, 0.55}, {1, 0.3, 0.9}, {0.001, 0.45, 1}}};

TEST(Probes, SecondOrderInATaylorGreenVortex) {
  expect_order(
      1.8, "probes", 1, 10,
      [](int cells) {
        UnitBox box{
            .axes = {{2 * cells, periodic}, {cells, slip, stretched}, {cells, slip, stretched}},
            .initial = {"sin(2*pi*x + 1)*cos(pi*y)/2", "-cos(2*pi*x + 1)*sin(pi*y)", "0"},
            .settings = {R"toml(scalar.c={ diffusivity = 0, initial = "sin(2*pi*x + y - z)" })toml",
                         "scalar.c.boundary={ y.value = 'sin(2*pi*x + y - z)', "
                         "z.value = 'sin(2*pi*x + y - z)' }"}};
        for (std::size_t n = 0; n < places.size(); ++n) {
          const auto [x, y, z] = places[n];
          box.settings.push_back(fmt::format("probe.p{}.at=[{}, {}, {}]", n, x, y, z));
        }
        Trial trial(box);
        double squares = 0;
        for (std::size_t n = 0; n < places.size(); ++n) {
          const auto [x, y, z] = places[n];
          const double phase = 2 * pi * x + 1;
          for (const auto& [name, exact] : {std::pair("u", sin(phase) * cos(pi * y) / 2),
                                            {"v", -cos(phase) * sin(pi * y)},
                                            {"w", 0},
                                            {"p", (cos(2 * phase) / 4 + cos(2 * pi * y)) / 4},
                                            {"c", sin(2 * pi * x + y - z)}}) {
            squares += std::pow(trial.monitor(fmt::format("p{}.{}", n, name)) - exact, 2);
          }
        }
        return std::sqrt(squares);
      },
      4);
}

// The pressure within a body means nothing, so none of it may reach a probe on the surface.
TEST(Probes, PressureOnABodyIsThatOfTheFluid) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 1], cells = 30 }, y = { range = [0, 1], cells = 32 } }
    fluid.viscosity = 0.05
    boundary = { x = "wall", y = "wall" }
    forcing.acceleration = [3, -10]
    body.ball = { shape = "sphere", center = [0.5, 0.5], radius = 0.25 }
    probe = { a.at = [0.35, 0.3], b.at = [0.7, 0.65] })toml"));
  trial.to_time(1);
  EXPECT_NEAR(trial.monitor("b.p") - trial.monitor("a.p"), 3 * 0.35 - 10 * 0.35, 1e-4);
  EXPECT_NEAR(trial.monitor("a.u"), 0, 1e-6);
}

}  // namespace
}  // namespace squall

// Changes of a case that must leave its flow as it is, tried on random ones with the default step.
#include <fmt/core.h>

#include <cmath>

#include "tests/properties/dice.hpp"
#include "tests/properties/properties.hpp"
#include "tests/support/measures.hpp"

namespace squall {
namespace {

double relative_velocity_difference(Trial& a, Trial& b) {
  return velocity_difference(a, b) / largest_magnitude(a.fields(Quantity::face_velocity));
}

// A quiet periodic box with a force and a buoyant source on a patch, in units that can be chosen.
std::string driven_patch(int seed, int shift = 0, double length = 1, double time = 1) {
  Dice dice(seed);
  const auto expression = [&] {
    const double start = dice.real(0.5, 2);
    const double width = std::pow(10, dice.real(-3, -0.5));
    return dice.one_of({fmt::format("(t/T > {} && t/T < {})/{}", start, start + width, width),
                        fmt::format("exp(-((t/T - {})/{})^2)/{}", start, width, width),
                        fmt::format("sin({}*t/T)", 5 * start),
                        fmt::format("(fmod(t/T, {}) < {})/{}", start, width, width)});
  };
  const std::string force = expression();
  const std::string source = expression();
  const double radius = dice.real(0.07, 0.15);
  const double drag = dice.real(0, 30);
  const std::string patch =
      fmt::format("(hypot(remainder(x/L - {}, 1), y/L - 0.51) < {})", (4.2 + shift) / 16, radius);
  return fmt::format(R"toml(
    parameters = {{ L = {}, T = {} }}
    mesh = {{ x = {{ range = [0, "L"], cells = 16 }}, y = {{ range = [0, "L"], cells = 12 }} }}
    fluid.viscosity = "1e-5*L^2/T"
    boundary = {{ x = "periodic", y = "periodic" }}
    forcing.acceleration = ["0.1*L/T^2*{}*{} - {}*u*abs(u)/L", 0]
    scalar.c = {{ diffusivity = 0, source = "{}*{}/T", buoyancy = [0, "0.1*L/T^2"] }}
  )toml",
                     length, time, force, patch, drag, source, patch);
}

TEST_F(Properties, APatchMayLieAnywhereInAPeriodicBox) {
  for_each_text([](int seed) { return driven_patch(seed); },
                [&](int seed, const std::string& text) {
                  Trial first(case_of(text));
                  Trial shifted(case_of(driven_patch(seed, 1 + seed % 15)));
                  first.to_time(3);
                  shifted.to_time(3);
                  for (const char* column : {"kinetic_energy", "bulk_velocity_x", "c.max"}) {
                    expect_within(1e-4, shifted.monitor(column) / first.monitor(column) - 1,
                                  column);
                  }
                });
}

// The first steps of a run are cautious by a share of time.end, which is in the same units.
TEST_F(Properties, TheUnitsDoNotMatter) {
  // Upwinding would start at a given step, and so at another time once the steps differ at all.
  const std::string central = "solver.advection=central";
  for_each_text(
      [](int seed) { return driven_patch(seed); },
      [&](int seed, const std::string& text) {
        Dice dice(seed + 1000);
        const double length = std::pow(10, dice.real(-5, 5));
        const double time = std::pow(10, dice.real(-5, 5));
        Trial first(case_of(text, {"time.end=3", central}));
        Trial scaled(case_of(driven_patch(seed, 0, length, time), {R"(time.end="3*T")", central}));
        const double energy =
            first.to_time(3).monitor("kinetic_energy") * std::pow(length / time, 2);
        expect_within(1e-3, scaled.to_time(3 * time).monitor("kinetic_energy") / energy - 1,
                      "energy");
        expect_within(1e-3, scaled.monitor("c.max") / first.monitor("c.max") - 1, "c.max");
        expect_within(0.1,
                      static_cast<double>(scaled->step()) / static_cast<double>(first->step()) - 1,
                      "steps");
      });
}

TEST_F(Properties, AConstantThatIsAddedToAScalarChangesNothingElse) {
  for_each_case({}, [&](int seed, const std::string& text) {
    const bool is_single = seed % 2 == 1;
    const std::vector<std::string> precision{is_single ? "solver.precision=single"
                                                       : "solver.precision=double"};
    const double tolerance = is_single ? 1e-5 : 1e-10;
    const Case setup = case_of(text, precision);
    Trial first(setup);
    Trial warmer(case_of(random_case(seed, {.scalar_offset = 293.15}), precision));
    expect_within(tolerance, relative_velocity_difference(first.to_step(5), warmer.to_step(5)),
                  "velocity");
    const Field pressure = first.fields(Quantity::pressure)[0];
    expect_within(100 * tolerance,
                  largest_difference(pressure, warmer.fields(Quantity::pressure)[0]) /
                      largest_magnitude({&pressure, 1}),
                  "pressure");
    for (const Scalar& scalar : setup.scalars) {
      const std::string column = scalar.name + ".max";
      expect_within(tolerance, warmer.monitor(column) - 293.15 - first.monitor(column), column);
    }
  });
}

// Each coefficient is 0, or of any sign and of a size from 0.1 to 3. The flow is too slow to
// advect.
std::string linear_system(int seed) {
  Dice dice(seed);
  const auto factor = [&] {
    const double size = dice.one_in(3) ? 0 : std::pow(10, dice.real(-1, 0.5));
    return dice.one_in(2) ? size : -size;
  };
  const auto linear = [&] {
    const std::array factors{factor(), factor(), factor()};
    const char* patch = dice.one_in(4) ? "*(x < 0.5)" : "";
    return fmt::format(R"("({}*u + {}*v + {}*w){}")", factors[0], factors[1], factors[2], patch);
  };
  const std::array forcing{linear(), linear(), linear()};
  std::string text = fmt::format(R"toml(
    mesh.x = {{ range = [0, 1], cells = 6 }}
    mesh.y = {{ range = [0, 1], cells = 5 }}
    mesh.z = {{ range = [0, 1], cells = 4 }}
    fluid.viscosity = 0
    boundary = {{ x = "periodic", y = "periodic", z = "periodic" }}
    initial.noise = 1e-12
    forcing.acceleration = [{}, {}, {}]
  )toml",
                                 forcing[0], forcing[1], forcing[2]);
  for (int n = dice.whole(0, 2); n > 0; --n) {
    const std::array buoyancy{factor(), factor(), factor()};
    text +=
        fmt::format("scalar.s{} = {{ diffusivity = 0, source = {}, buoyancy = [{}, {}, {}] }}\n", n,
                    linear(), buoyancy[0], buoyancy[1], buoyancy[2]);
  }
  return text;
}

TEST_F(Properties, AStepTenTimesShorterGivesTheSameLinearFlow) {
  for_each_text(linear_system, [&](int /*seed*/, const std::string& text) {
    Trial usual(case_of(text));
    usual.to_time(3);
    Trial finer(
        case_of(text, {fmt::format("time.dt={}", 0.3 / static_cast<double>(usual->step()))}));
    expect_within(3e-3, relative_velocity_difference(finer.to_time(3), usual), "velocity");
  });
}

}  // namespace
}  // namespace squall

// The default step follows the waves, growth and relaxation that forcing, sources and buoyancy
// make.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using std::numbers::pi;

// So slow that advection would allow any step.
UnitBox slow_box(std::array<std::string, 3> initial, std::array<std::string, 3> acceleration,
                 std::vector<std::string> settings = {}) {
  return {.axes = {{8, periodic}, {8, periodic}, {8, periodic}},
          .viscosity = 0,
          .initial = std::move(initial),
          .acceleration = std::move(acceleration),
          .settings = std::move(settings)};
}

// The most kinetic energy in the last half period of ten, over that at the start.
double energy_kept(const UnitBox& box, double frequency) {
  Trial trial(box);
  const double first = trial.monitor("kinetic_energy");
  const double period = 2 * pi / frequency;
  trial.to_time(9.75 * period);
  double most = 0;
  for (int sample = 1; sample <= 100; ++sample) {
    most =
        std::max(most, trial.to_time((9.75 + sample / 200.0) * period).monitor("kinetic_energy"));
  }
  return most / first;
}

TEST(Waves, RotationKeepsTheirEnergy) {
  const std::array<std::string, 3> uniform{"1e-6", "0", "0"};
  EXPECT_NEAR(energy_kept(slow_box(uniform, {"7*v", "-7*u", "0"}), 7), 0.995, 0.005);
  EXPECT_NEAR(energy_kept(slow_box(uniform, {"v - 2*w", "2*w - u", "2*u - 2*v"}), 3), 0.995, 0.005);
  // One that the stage cannot take for linear, and that begins late.
  EXPECT_NEAR(energy_kept(slow_box(uniform, {"(t > 1)*7*v", "-(t > 1)*7*u", "0"}), 7), 0.995,
              0.005);
}

// A sheet of vertical motion oscillates at the buoyancy frequency.
TEST(Waves, SourcesWithBuoyancyKeepTheirEnergy) {
  const auto scalar = [](const char* name, const char* source) {
    return fmt::format(R"(scalar.{}={{diffusivity=0, source="{}", buoyancy=[0, 0, 2]}})", name,
                       source);
  };
  const auto kept = [](std::vector<std::string> scalars) {
    return energy_kept(
        slow_box({"0", "0", "1e-6*sin(2*pi*x)"}, {"0", "0", "0"}, std::move(scalars)), 4);
  };
  EXPECT_NEAR(kept({scalar("b", "-8*w")}), 0.995, 0.005);
  EXPECT_NEAR(kept({scalar("b", "-8*tanh(w)")}), 0.995, 0.005);
  EXPECT_NEAR(kept({scalar("heat", "-4*w"), scalar("salt", "-4*w")}), 0.995, 0.005);
}

TEST(Waves, AStratifiedLayerKeepsTheirEnergy) {
  const UnitBox box{.axes = {{32, periodic}, {32, slip}},
                    .viscosity = 0,
                    .initial = {"-1e-6*sin(2*pi*x)*cos(pi*y)", "2e-6*cos(2*pi*x)*sin(pi*y)", "0"},
                    .settings = {R"(scalar.b={diffusivity=1e-12, initial="y", buoyancy=[0, 9], )"
                                 "boundary={y_min={value=0}, y_max={value=1}}}"}};
  EXPECT_NEAR(energy_kept(box, 6 / std::sqrt(5)), 0.995, 0.005);
}

TEST(Waves, DragFromRestFollowsItsExactCurve) {
  for (const double drag : {1e2, 1e8}) {
    for (const double delay : {0, 1000}) {
      const std::string forcing = fmt::format("0.01*(t >= {}) - {}*u*abs(u)", delay, drag);
      Trial trial(slow_box({"0", "0", "0"}, {forcing, "0", "0"}));
      const double speed = std::sqrt(0.01 / drag);
      for (const double phase : {1, 3, 20}) {
        trial.to_time(delay + phase * speed / 0.01);
        EXPECT_NEAR(trial.monitor("bulk_velocity_x") / speed, std::tanh(phase), 2e-3) << forcing;
      }
    }
  }
}

TEST(Waves, SoItDoesWhenNoOutputShortensTheFirstStep) {
  Trial trial(slow_box({"0", "0", "0"}, {"0.01 - 100*u*abs(u)", "0", "0"}, {"time.end=100"}));
  while (trial->time() < 100) {
    trial->advance(trial->step() + 1, 100);
    ASSERT_NEAR(trial.monitor("bulk_velocity_x"), 0.01 * std::tanh(trial->time()), 1e-5);
  }
}

TEST(Waves, DecayAndGrowthHaveTheirExactRates) {
  for (const double rate : {-50, 50}) {
    Trial trial(slow_box({"1e-9", "0", "0"}, {fmt::format("{}*u", rate), "0", "0"}));
    EXPECT_NEAR(std::log(trial.to_time(0.1).monitor("bulk_velocity_x") / 1e-9) / 0.1, rate, 0.06);
  }
}

TEST(Waves, FrictionWithAJumpDoesNotStallTheRun) {
  Trial trial(slow_box({"1", "0", "0"}, {"-sign(u)", "-sign(v)", "0"}));
  trial->advance(100, 0.5);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 0.5, 1e-12);
}

// u = (1 - t/2)^2 comes to rest at t = 2, where the drag's slope is infinite.
TEST(Waves, NorDoesDragThatIsSteepAtRest) {
  Trial trial(slow_box({"1", "0", "0"}, {"-sign(u)*sqrt(abs(u))", "0", "0"}));
  EXPECT_NEAR(trial.to_time(1).monitor("bulk_velocity_x"), 0.25, 1e-4);
  trial->advance(1000, 4);
  EXPECT_EQ(trial->time(), 4);
  EXPECT_NEAR(trial.monitor("bulk_velocity_x"), 0, 2e-3);
}

TEST(Waves, AFaintDeviationFromAStreamRelaxesAtItsExactRate) {
  Trial trial(slow_box({"1.01e-6", "0", "0"}, {"1e-6 - u", "0", "0"}));
  EXPECT_NEAR((trial.to_time(3).monitor("bulk_velocity_x") - 1e-6) / 1e-8, std::exp(-3), 5e-4);
}

// Advection crosses a cell in 1/8. The forcing adds to the rate that limits stability, and no more.
TEST(Waves, AFlowThatAdvectionLimitsKeepsItsStep) {
  const auto in_three_stages = [](const std::string& along_x, const std::string& along_y) {
    return Trial(slow_box({"1", "0", "0"}, {along_x, along_y, "0"})
                     .to_case(Precision::float64, Scheme::shu_osher));
  };
  EXPECT_NEAR(in_three_stages("0.4*v", "0.4*(1 - u)").to_step(20)->dt(),
              0.8 * std::sqrt(3) / (8 + 0.4), 1e-6);
  EXPECT_NEAR(in_three_stages("(x > 0.7)*10*(1 - u)", "0").to_step(40)->dt(),
              0.8 * std::sqrt(3) / (8 + 10), 1e-6);
}

// In metres and seconds. Explicit diffusion would take 67,000 steps of 15 s.
TEST(Waves, AnEkmanLayerTurnsImplicit) {
  const std::string layer = R"toml(
    parameters = { f = 1e-4, K = 5, D = "sqrt(2*K/f)" }
    mesh.x = { range = [0, 4e5], cells = 4 }
    mesh.y = { range = [0, 4e5], cells = 4 }
    mesh.z = { range = [0, 3000], cells = 48, cluster = "min", ratio = 10 }
    fluid.viscosity = "K"
    boundary = { x = "periodic", y = "periodic", z_min = "wall", z_max = "slip" }
    forcing.acceleration = ["f*v", "f*(10 - u)", 0]
    initial.velocity = ["10*(1 - exp(-z/D)*cos(z/D))", "10*exp(-z/D)*sin(z/D)", 0]
  )toml";
  Trial trial(case_of(layer));
  trial->advance(1500, 1e6);
  EXPECT_EQ(trial->time(), 1e6);
  const double depth = std::sqrt(1e5);
  const auto across = [&](Point at) {
    return 10 * std::exp(-at[2] / depth) * std::sin(at[2] / depth);
  };
  EXPECT_LT(trial.error(Quantity::velocity, 1, across), 0.02);

  for (const char* forcing :
       {R"([1e-4, 0, 0])", R"~(["1e-3*sin(f*t)", 0, 0])~", R"~(["1e-3 - 1e-5*u*abs(u)", 0, 0])~"}) {
    Trial other(case_of(layer, {fmt::format("forcing.acceleration={}", forcing), "time.end=1e6"}));
    EXPECT_GT(other.to_step(150)->dt(), 100) << forcing;
  }
}

}  // namespace
}  // namespace squall

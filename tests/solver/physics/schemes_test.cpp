// Fourth order, upwinding and central scalars, and what the monitor says that they dissipate.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "solver/feature.hpp"
#include "tests/support/measures.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;
using std::numbers::pi;

// A stream of speed 1 along `axis` carries a wave of the next component, and the same wave of dye.
UnitBox wave_in_a_stream(int dimensions, int axis, int cells, double viscosity) {
  UnitBox box{.axes = std::vector<BoxAxis>(dimensions, {3}), .viscosity = viscosity};
  const std::string wave = fmt::format("sin(2*pi*{})", axis_names[axis]);
  box.axes[axis].cells = cells;
  box.initial[axis] = "1";
  box.initial[(axis + 1) % dimensions] = wave;
  box.settings = {
      "solver.diffusion=explicit", "time.dt=0.001",
      fmt::format(R"(scalar.dye={{ diffusivity = {}, initial = "{}", advection = "central" }})",
                  viscosity, wave)};
  return box;
}

TEST(FourthOrder, AnAdvectedWaveConvergesAlongEachAxis) {
  constexpr double viscosity = 0.05;
  constexpr double end = 0.3;
  const double amplitude = std::exp(-4 * pi * pi * viscosity * end);
  for (const auto& [dimensions, axis] : {std::pair{2, 0}, {2, 1}, {3, 0}, {3, 1}, {3, 2}}) {
    const auto exact = [&](Point at) { return amplitude * std::sin(2 * pi * (at[axis] - end)); };
    const auto error = [&](bool of_dye, int cells) {
      UnitBox box = wave_in_a_stream(dimensions, axis, cells, viscosity);
      box.settings.emplace_back("solver.order=4");
      Trial trial(box);
      trial.to_time(end);
      return of_dye ? trial.mean_error(trial.scalar(), exact)
                    : trial.error(Quantity::velocity, (axis + 1) % dimensions, exact);
    };
    expect_order(3.8, "velocity", amplitude, 16, [&](int cells) { return error(false, cells); });
    expect_order(3.8, "dye", amplitude, 16, [&](int cells) { return error(true, cells); });
  }
}

TEST(FourthOrder, CouetteFlowAndConductionAreExactOnAStretchedMesh) {
  Trial trial(case_of(R"(
      mesh.x = { range = [0, 1], cells = 4 }
      mesh.y = { range = [0, 1], cells = 16, cluster = "both", ratio = 10 }
      boundary = { x = "periodic", y_min = "wall", y_max = { kind = "wall", velocity = [1, 0] } }
      fluid.viscosity = 1
      solver = { order = 4, diffusion = "explicit" }
      initial.velocity = ["y", 0]
      [scalar.heat]
      diffusivity = 1
      advection = "central"
      initial = "y"
      boundary = { y_min = { value = 0 }, y_max = { value = 1 } })"));
  EXPECT_NEAR(trial.to_step(100).monitor("y_min.shear_x"), 1, 1e-12);
  EXPECT_NEAR(trial.monitor("heat.flux_y_max"), 1, 1e-12);
}

// A wave of k radians a cell decays at the rate (4/3) sin^4(k/2) U / h.
TEST(Upwinding, DampsAWaveAtTheRateOfTheFourthDifference) {
  constexpr int cells = 8;
  const double rate = 4.0 / 3 * std::pow(std::sin(pi / cells), 4) * cells;
  for (const char* order : {"solver.order=2", "solver.order=4"}) {
    UnitBox box = wave_in_a_stream(3, 1, cells, 0);
    box.settings.insert(box.settings.end(), {order, "solver.advection=upwind"});
    Trial trial(box);
    EXPECT_NEAR(trial.monitor("numerical_dissipation"), rate / 2, 1e-12);
    EXPECT_NEAR(trial.to_time(1).monitor("kinetic_energy"), 0.5 + std::exp(-2 * rate) / 4, 1e-7);
  }
}

double half_mean_square(Trial& trial) {
  const Field dye = trial.scalar();
  const Mesh& mesh = trial.mesh();
  double sum = 0;
  for (std::size_t n = 0; n < dye.values.size(); ++n) {
    const Index cell = unflatten(n, dye.info.shape);
    double size = 1;
    for (int d = 0; d < 3; ++d) size *= mesh.faces[d][cell[d] + 1] - mesh.faces[d][cell[d]];
    sum += size * dye.values[n] * dye.values[n] / 2;
  }
  return sum;
}

// Over a very short time, so that the mean of both ends' rates is exact to about 1e-7.
TEST(Dissipation, ColumnsAccountForAllThatIsLost) {
  for (const std::string schemes :
       {"order = 4", "advection = 'upwind'", "order = 4, advection = 'upwind'"}) {
    for (const std::string dye : {"central", "bounded"}) {
      UnitBox box = stirred_box({{9, periodic, stretched}, {8, walls, stretched}, {7, slip}});
      box.settings = {"initial.noise=1", "time.dt=1e-6",
                      "solver={ diffusion = 'explicit', " + schemes + " }",
                      "scalar.dye={ diffusivity = 0.02, noise = 1, advection = '" + dye + "' }",
                      "scalar.dye.boundary={ y = { value = 0 }, z = { gradient = 0 } }"};
      Trial start(box);
      Trial end(box);
      end.to_step(2);
      const auto lost = [&](const std::string& prefix) {
        return 1e-6 * (start.monitor(prefix + "dissipation") + end.monitor(prefix + "dissipation") +
                       start.monitor(prefix + "numerical_dissipation") +
                       end.monitor(prefix + "numerical_dissipation"));
      };
      EXPECT_NEAR((kinetic_energy(start) - kinetic_energy(end)) / lost(""), 1, 1e-6) << schemes;
      EXPECT_NEAR((half_mean_square(start) - half_mean_square(end)) / lost("dye."), 1, 1e-5)
          << schemes << dye;
      EXPECT_EQ(end.monitor("dye.numerical_dissipation") > 0, dye == "bounded");
    }
  }
}

// A sheet parts a stream from fluid at rest, which a stencil that reached across would stir.
TEST(FourthOrder, ReachesAcrossNoBody) {
  Trial trial(case_of(R"toml(
      mesh = { x = { range = [0, 1], cells = 8 }, y = { range = [0, 1], cells = 24 } }
      boundary = { x = "periodic", y = "wall" }
      fluid.viscosity = 0.01
      solver = { order = 4, advection = "upwind", diffusion = "explicit" }
      body.sheet.distance = "abs(y - 0.52) - 0.005"
      initial.velocity = ["y > 0.55", 0])toml"));
  const auto below = [](Point at) { return at[1] < 0.5 ? 0 : NAN; };
  EXPECT_LE(trial.to_step(20).mean_error(trial.fields(Quantity::face_velocity)[0], below), 1e-12);
}

TEST(TimeSchemes, FourStagesServeWhereAdvectionLimitsTheStep) {
  const auto stages = [](double viscosity, const std::string& setting) {
    UnitBox box = stirred_box({{32}, {32}}, viscosity);
    box.settings.insert(box.settings.end(),
                        {"solver.order=4", "solver.diffusion=explicit", setting});
    const Case setup = box.to_case();
    return Subdomain(setup, 0, 1, false).stages();
  };
  EXPECT_EQ(stages(1e-4, "time.cfl=0.8"), 4);
  EXPECT_EQ(stages(1, "time.cfl=0.8"), 3);
  EXPECT_EQ(stages(1e-4, "time.max_dt=1e-4"), 3);
  EXPECT_EQ(stages(1e-4, "scalar.dye={ diffusivity = 0, advection = 'bounded' }"), 3);
}

// At the limit itself, noise in a diagonal stream must not grow.
TEST(TimeSchemes, AreStableUpToTheirLimit) {
  for (const Scheme scheme : {Scheme::shu_osher, Scheme::four_stages}) {
    for (const char* schemes :
         {"order = 2, advection = 'central'", "order = 4, advection = 'central'",
          "order = 2, advection = 'upwind'", "order = 4, advection = 'upwind'"}) {
      for (const double viscosity : {0.0, 0.003, 0.03}) {
        const UnitBox box{
            .axes = {{24}, {24}},
            .viscosity = viscosity,
            .initial = {"1", "1", "0"},
            .settings = {"initial.noise=1e-6", "time.cfl=0.999",
                         fmt::format("solver={{ diffusion = 'explicit', {} }}", schemes)}};
        Trial trial(box.to_case(Precision::float64, scheme));
        EXPECT_LE(trial.to_step(400).error(Quantity::velocity, 0, [](Point) { return 1.0; }), 2e-6)
            << schemes << ", viscosity " << viscosity;
      }
    }
  }
}

// Advection along one axis and diffusion along the other fill a rectangle of the complex plane.
TEST(TimeSchemes, FourStagesAreStableWhereAdvectionAndDiffusionLimitTheStepTogether) {
  for (const double viscosity : {0.0004, 0.0008, 0.0012, 0.0017, 0.0025, 0.005}) {
    const UnitBox box{.axes = {{8}, {40}},
                      .viscosity = viscosity,
                      .initial = {"1", "0", "0"},
                      .settings = {"initial.noise=1e-6", "time.cfl=0.999",
                                   "solver={ diffusion = 'explicit', advection = 'central' }"}};
    Trial trial(box.to_case(Precision::float64, Scheme::four_stages));
    EXPECT_LE(trial.to_step(400).error(Quantity::velocity, 0, [](Point) { return 1.0; }), 2e-6)
        << viscosity;
  }
}

Case cavity(double reynolds, const std::vector<std::string>& settings = {}) {
  return case_of(fmt::format(R"(
      mesh = {{ x = {{ range = [0, 1], cells = 64 }}, y = {{ range = [0, 1], cells = 64 }} }}
      boundary = {{ x = "wall", y_min = "wall", y_max = {{ kind = "wall", velocity = [1, 0] }} }}
      fluid.viscosity = {})",
                             1 / reynolds),
                 settings);
}

TEST(AutomaticAdvection, LeavesAResolvedFlowCentral) {
  Trial chosen(cavity(1000));
  Trial central(cavity(1000, {"solver.advection=central"}));
  EXPECT_EQ(velocity_difference(chosen.to_step(300), central.to_step(300)), 0);
  EXPECT_FALSE(chosen->switches().upwind_since);
  // No viscosity, but smooth.
  UnitBox smooth = wave_in_a_stream(2, 0, 16, 0);
  smooth.settings.clear();
  EXPECT_FALSE(Trial(smooth).to_step(300)->switches().upwind_since);
}

TEST(AutomaticAdvection, CalmsTheStreamAheadOfABodyInADomainOfAnySize) {
  for (const char* reach : {"8", "1000"}) {
    Trial trial(case_of(R"(
        parameters.L = 1
        mesh.x = { range = ["-L", "L"], fine = [-2, 2], spacing = 0.1, growth = 1.4 }
        mesh.y = { range = ["-L", "L"], fine = [-1, 1], spacing = 0.1, growth = 1.4 }
        boundary = { x_min = { kind = "inflow", velocity = [1, 0] }, x_max = "outflow", y = "slip" }
        fluid.viscosity = 1e-6
        initial.velocity = [1, 0]
        body.rod = { shape = "cylinder", center = [0, 0], radius = 0.5 }
        probe.ahead.at = [-1.5, 0])",
                        {std::string("parameters.L=") + reach}));
    // Potential flow has 1 - (0.5 / 1.5)^2 there, and the wake slows it a little more.
    for (const int step : {200, 210, 220})
      EXPECT_NEAR(trial.to_step(step).monitor("ahead.u"), 8.0 / 9, 0.08);
  }
}

// Central advection would keep a zigzag of two cells for ever.
TEST(AutomaticAdvection, DampsWhatTheMeshCannotHoldAndResumesBitForBit) {
  const UnitBox box{
      .axes = {{16}, {4}}, .viscosity = 1e-9, .initial = {"1", "0.1*sin(16*pi*x)", "0"}};
  Trial straight(box);
  EXPECT_EQ(straight.to_step(90)->switches().upwind_since, 50);
  EXPECT_LE(straight.error(Quantity::velocity, 1, [](Point) { return 0.0; }), 1e-6);
  for (const int step : {45, 50, 55}) {
    Trial stopped(box);
    Trial resumed(box.to_case(), *stopped.to_step(step));
    expect_identical(straight, resumed.to_step(90));
  }
}

}  // namespace
}  // namespace squall

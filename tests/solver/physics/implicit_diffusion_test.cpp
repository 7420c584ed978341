// Implicit diffusion is second order in time, and leads where explicit diffusion does.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "solver/physics/diffusion_plan.hpp"
#include "tests/support/trial.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

Case with_diffusion(const UnitBox& box, Diffusion diffusion) {
  Case setup = box.to_case();
  setup.diffusion = diffusion;
  return setup;
}

double difference(Trial& a, Trial& b) {
  return larger(velocity_difference(a, b), largest_difference(a.scalar(), b.scalar()));
}

// It starts smoothly from rest, as an order can be seen only in a smooth solution.
UnitBox shaken_box(std::vector<BoxAxis> axes) {
  UnitBox box{.axes = std::move(axes),
              .viscosity = 0.2,
              .acceleration = {"sin(5*t)^2*sin(2*pi*y)", "t^2*cos(2*pi*x)", "0"},
              .wall_velocity = {"sin(4*t)^2*sin(pi*x)^2*y", "t^2*sin(pi*y)^2", "t^2*sin(pi*z)^2"},
              .inflow_speed = "4*y*(1 - y)*sin(4*t)^2"};
  box.settings = {R"toml(scalar.c={ diffusivity = 0.3, source = "t*sin(2*pi*x)" })toml",
                  "scalar.c.buoyancy=" + box.vector_text({"0", "1", "0"})};
  for (int face = 0; face < 2 * box.dimensions(); ++face) {
    const BoundaryKind kind = box.kind(face / 2, face % 2);
    if (kind == BoundaryKind::periodic || kind == BoundaryKind::outflow) continue;
    box.settings.push_back(fmt::format("scalar.c.boundary.{}.{}='sin(5*t)^2'",
                                       face_name(face / 2, face % 2),
                                       face % 2 == 0 ? "value" : "gradient"));
  }
  return box;
}

TEST(Implicit, SecondOrderInTimeUnderUnsteadyBoundaries) {
  constexpr double duration = 0.25;
  for (const UnitBox& box : {
           shaken_box({{6, periodic}, {24, moving_walls, stretched}}),
           shaken_box({{20, periodic, stretched}, {24, moving_walls}}),
           shaken_box({{20, moving_walls}, {18, moving_walls, stretched}}),
           shaken_box({{20, inflows}, {18, walls, stretched}}),
           shaken_box({{20, in_and_out}, {18, walls, stretched}}),
           shaken_box({{12, moving_walls}, {12, wall_and_slip, stretched}, {13, moving_walls}}),
       }) {
    const auto solve = [&](int steps) {
      Case setup = with_diffusion(box, Diffusion::implicit_steps);
      // The scalar makes each long axis implicit at every step size. Where viscosity crosses many
      // cells in a step, the projection's error at the walls falls a little more slowly.
      setup.scalars[0].diffusivity = 3;
      setup.viscosity = 0.03;
      setup.time.dt = duration / steps;
      Trial trial(setup);
      trial.to_step(steps);
      return trial;
    };
    expect_order(1.8, box.description(), 1, 48, [&](int steps) {
      Trial coarse = solve(steps);
      Trial fine = solve(2 * steps);
      return difference(coarse, fine);
    });
  }
}

// A lid drives the fluid around a warm body, and a cold wall makes it sink.
UnitBox cavity_with_a_body() {
  return {.axes = {{24, walls, stretched}, {26, moving_walls}},
          .viscosity = 0.1,
          .wall_velocity = {"y", "0", "0"},
          .settings = {"scalar.c={ diffusivity = 0.15, buoyancy = [0, 2] }",
                       "scalar.c.boundary={ x.value = -1, y.gradient = 0.5 }",
                       R"(body.b={ shape = "sphere", center = [0.45, 0.4], radius = 0.2 })",
                       "body.b.scalar.c.value=1"}};
}

TEST(Implicit, SteadyStateIsThatOfExplicitSteps) {
  Trial slow(with_diffusion(cavity_with_a_body(), Diffusion::explicit_steps));
  Trial quick(with_diffusion(cavity_with_a_body(), Diffusion::implicit_steps));
  slow.to_steady(1e-7);
  quick.to_steady(1e-7);
  EXPECT_LT(difference(slow, quick), 1e-7);
  EXPECT_LT(2 * quick->step(), slow->step());
  for (const char* column : {"b.force_x", "b.force_y", "b.moment_z", "b.flux_c"}) {
    EXPECT_NEAR(quick.monitor(column), slow.monitor(column), 1e-6) << column;
  }
}

// A stream sets the step, which only the thin cells at the walls could not take explicitly.
UnitBox clustered_channel(const std::string& scalar) {
  return {.axes = {{16, periodic}, {48, moving_walls, clustered}},
          .viscosity = 0.01,
          .wall_velocity = {"y", "0", "0"},
          .settings = {"scalar.c={ diffusivity = 0.02, " + scalar + " }"}};
}

TEST(ImplicitLayers, ReachTheExactSteadyState) {
  const Case setup = clustered_channel("boundary.y.value = 'y'").to_case();
  ASSERT_FALSE(plan_diffusion(setup).layers.are_whole());
  Trial trial(setup);
  trial.to_steady(1e-8);
  EXPECT_LT(trial.error(Quantity::velocity, 0, [](Point at) { return at[1]; }), 2e-7);
  EXPECT_LT(trial.mean_error(trial.scalar(), [](Point at) { return at[1]; }), 2e-7);
}

TEST(ImplicitLayers, ConserveAScalarAndFollowExplicitSteps) {
  UnitBox box = clustered_channel("initial = 'y^2*(2 + sin(2*pi*x))', boundary.y.gradient = 0");
  box.initial = {"y + 0.2*pi*sin(2*pi*y)*sin(2*pi*x)", "-0.4*pi*sin(pi*y)^2*cos(2*pi*x)", "0"};
  ASSERT_FALSE(plan_diffusion(box.to_case()).layers.are_whole());
  Trial quick(box);
  Trial slow(with_diffusion(box, Diffusion::explicit_steps));
  const double mean = quick.monitor("c.mean");
  EXPECT_LT(difference(quick.to_time(1), slow.to_time(1)), 3e-3);
  EXPECT_NEAR(quick.monitor("c.mean"), mean, 1e-13);
  EXPECT_LT(5 * quick->step(), slow->step());
}

// Walls that start at once, and noise, are the hardest for long Crank-Nicolson steps.
TEST(Implicit, AutomaticChoiceStaysAccurateInATransient) {
  UnitBox sudden = shaken_box({{4, periodic}, {128, moving_walls}});
  sudden.acceleration = {"0", "0", "0"};
  sudden.wall_velocity[0] = "y";
  sudden.settings = {"scalar.c={ diffusivity = 0.3, noise = 0.5, boundary.y.value = 1 }"};
  for (const UnitBox& box : {sudden, shaken_box({{8, periodic}, {64, moving_walls, stretched}})}) {
    Trial quick(with_diffusion(box, Diffusion::automatic));
    Trial slow(with_diffusion(box, Diffusion::explicit_steps));
    for (const double time : {0.01, 0.05, 0.3}) {
      const double error = difference(quick.to_time(time), slow.to_time(time));
      fmt::print("t = {}: off by {:.1e} in {} steps for {}\n", time, error, quick->step(),
                 slow->step());
      EXPECT_LT(error, 1e-3) << box.description();
    }
    EXPECT_LT(5 * quick->step(), slow->step());
  }
}

}  // namespace
}  // namespace squall

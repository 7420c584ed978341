// A body holds the flow and a scalar also where it is thinner than a cell on the domain's boundary.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

// Hagen and Poiseuille's f Re = 64. The domain's four walls are tangent to the pipe.
TEST(Contacts, SecondOrderInAPipeThatTouchesTheWalls) {
  expect_order(1.8, "f Re", 64, 16, [](int cells) {
    Trial trial(case_of(fmt::format(R"toml(
      mesh.x = {{ range = [0, 6], cells = 4 }}
      mesh.y = {{ range = [-0.5, 0.5], cells = {0} }}
      mesh.z = {{ range = [-0.5, 0.5], cells = {0} }}
      fluid.viscosity = 0.01
      boundary = {{ x = "periodic", y = "wall", z = "wall" }}
      initial.velocity = ["max(2 - 8*(y^2 + z^2), 0)", 0, 0]
      forcing.bulk_velocity.x = 1
      [body.pipe]
      shape = "cylinder"
      axis = "x"
      center = [0, 0, 0]
      radius = 0.5
      inside = "fluid")toml",
                                    cells)));
    return std::abs(200 * trial.to_time(10).monitor("forcing.acceleration_x") - 64);
  });
}

// With an even number of cells, the pipe touches each face on a line of nodes.
TEST(Contacts, APipeHidesTheFacesThatItTouches) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 1], cells = 4 }, y = { range = [-0.5, 0.5], cells = 20 }, z = { range = [-0.5, 0.5], cells = 20 } }
    fluid.viscosity = 1
    boundary = { x = "periodic", y = "wall", z = "wall" }
    initial.velocity = [1, 0, 0]
    scalar.T = { diffusivity = 1, initial = 1, boundary = { y.value = 0, z.value = 0 } }
    body.pipe = { shape = "cylinder", axis = "x", center = [0, 0, 0], radius = 0.5, inside = "fluid", model = "slip" })toml"));
  EXPECT_NEAR(trial.to_time(0.05).monitor("bulk_velocity_x"), 1, 1e-6);
  EXPECT_NEAR(trial.monitor("T.mean"), 1, 1e-6);
}

// Couette flow and conduction, across the gap between a lid and a floor 0.3 cells thick. Both are
// linear, and so exact. What the floor covers has no say in them.
TEST(Contacts, AThinFloorHoldsTheFlowAndAScalarWhateverItCovers) {
  constexpr double gap = 1 - 0.3 / 8;
  for (const int side : {0, 1}) {
    for (const auto& [face, scalar] :
         {std::pair("'wall'", "gradient = 0"), std::pair("'slip'", "gradient = 5"),
          std::pair("{ kind = 'wall', velocity = [3, 0] }", "value = 5")}) {
      for (const std::string diffusion : {"explicit", "implicit"}) {
        SCOPED_TRACE(fmt::format("side {}, {}, {}, {}", side, face, scalar, diffusion));
        const std::string lid = face_name(1, 1 - side);
        Trial trial(
            case_of(fmt::format(R"toml(
              mesh = {{ x = {{ range = [0, 1], cells = 4 }}, y = {{ range = [0, 1], cells = 8 }} }}
              fluid.viscosity = 1
              boundary = {{ x = "periodic", {0} = {1}, {3} = {{ kind = "wall", velocity = [1, 0] }} }}
              body.floor = {{ distance = "{4} - 0.3/8", scalar.c.value = 2 }}
              scalar.c = {{ diffusivity = 1, initial = 0, boundary = {{ {0}.{2}, {3}.value = 1 }} }}
              )toml",
                                face_name(1, side), face, scalar, lid, side == 0 ? "y" : "1 - y"),
                    {"solver.diffusion=" + diffusion}));
        trial.to_time(2);
        EXPECT_NEAR(trial.monitor(lid + ".shear_x"), -1 / gap, 1e-5);
        if (std::string_view(face) != "'slip'") {
          EXPECT_EQ(trial.monitor(face_name(1, side) + ".shear_x"), 0);
        }
        EXPECT_NEAR(trial.monitor("floor.force_x"), 1 / gap, 1e-5);
        EXPECT_NEAR(trial.monitor("c.flux_" + lid), -1 / gap, 1e-5);
        EXPECT_NEAR(trial.monitor("floor.flux_c"), 1 / gap, 1e-5);
        EXPECT_NEAR(trial.monitor("c.flux_" + face_name(1, side)), 0, 1e-12);
      }
    }
  }
}

}  // namespace
}  // namespace squall

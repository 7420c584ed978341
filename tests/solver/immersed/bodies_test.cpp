// Walls that cut through the mesh: their order, the loads on them, and that they are tight.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/trial.hpp"

namespace squall {
namespace {

using std::numbers::pi;

constexpr double least_order = 1.8;

// The fluid fills the unit circle.
Case drum(int cells, const std::vector<std::string>& settings) {
  return case_of(fmt::format(R"toml(
    mesh.x = {{ range = [-1.1, 1.2], cells = {0}, map = "expm1(0.5*s)/expm1(0.5)" }}
    mesh.y = {{ range = [-1.17, 1.1], cells = {0} }}
    fluid.viscosity = 0.5
    boundary = {{ x = "wall", y = "wall" }}
    body.drum = {{ distance = "1 - hypot(x, y)", reference.center = [0, 0] }})toml",
                             cells),
                 settings);
}

// A velocity is the mean over its face, of which a body may cover a part.
double velocity_error(Trial& trial, const std::function<std::array<double, 2>(Point)>& exact) {
  const std::vector<Field> velocity = trial.fields(Quantity::face_velocity);
  const auto error = [&](int c) {
    return trial.mean_error(velocity[c], [&](Point at) {
      constexpr int samples = 16;
      const auto above = std::ranges::upper_bound(trial.mesh().faces[1 - c], at[1 - c]);
      double mean = 0;
      for (int n = 0; n < samples; ++n) {
        at[1 - c] = std::lerp(above[-1], *above, (n + 0.5) / samples);
        mean += exact(at)[c] / samples;
      }
      return mean;
    });
  };
  return std::hypot(error(0), error(1));
}

// The stream function x q^2, where q = 1 - x^2 - y^2, and the pressure sin(x + 2 y).
double error_of_two_eddies(int cells) {
  const auto expand = [](const char* text) {
    const std::string q = "(1 - x^2 - y^2)";
    return fmt::format(fmt::runtime(text), fmt::arg("q", q), fmt::arg("u", "(-4*x*y*" + q + ")"),
                       fmt::arg("v", "((4*x^2 - " + q + ")*" + q + ")"));
  };
  Trial trial(drum(
      cells, {expand(R"(initial.velocity=["{u}", "{v}"])"),
              expand(R"(forcing.acceleration=[")"
                     "{u}*(8*x^2*y - 4*y*{q}) + {v}*(8*x*y^2 - 4*x*{q}) + cos(x + 2*y) - 24*x*y"
                     R"(", ")"
                     "{u}*(12*x*{q} - 8*x^3) + {v}*(4*y*{q} - 8*x^2*y) + 2*cos(x + 2*y)"
                     " - 8*{q} + 28*x^2 + 4*y^2"
                     R"("])")}));
  return velocity_error(trial.to_time(0.25), [](Point at) -> std::array<double, 2> {
    const auto [x, y, z] = at;
    const double q = std::max(1 - x * x - y * y, 0.0);
    return {-4 * x * y * q, (4 * x * x - q) * q};
  });
}

TEST(Bodies, SecondOrderAtACurvedWall) {
  expect_order(least_order, "curved wall", 1, 32, error_of_two_eddies);
}

// Poiseuille flow along a diagonal of a periodic box.
TEST(Bodies, SecondOrderAtAnInclinedWall) {
  expect_order(least_order, "inclined wall", 1, 20, [](int cells) {
    Trial trial(case_of(fmt::format(R"toml(
      mesh.x = {{ range = [0, 1.7], cells = "{0}*31/20" }}
      mesh.y = {{ range = [0, 1], cells = {0} }}
      fluid.viscosity = 1
      boundary = {{ x = "periodic", y = "periodic" }}
      body.wall.distance = "0.4 - abs(remainder(y - x/1.7 - 0.013, 1))"
      forcing.acceleration = [17, 10])toml",
                                    cells)));
    return velocity_error(trial.to_steady(1e-5), [](Point at) -> std::array<double, 2> {
      const double across = std::remainder(at[1] - at[0] / 1.7 - 0.013, 1);
      const double profile = std::max(0.16 - across * across, 0.0) / (1 + 1 / (1.7 * 1.7)) / 2;
      return {17 * profile, 10 * profile};
    });
  });
}

// Slow flow in a ball, about an axis that no grid line follows: (2, 2, 1) x r (1 - r^2) / 1000.
TEST(Bodies, SecondOrderInASphere) {
  expect_order(least_order, "spherical wall", 0.86, 24, [](int cells) {
    const auto swirl = [](const char* size) {
      return fmt::format("['(2*z - y)*{0}', '(x - 2*z)*{0}', '2*(y - x)*{0}']", size);
    };
    Trial trial(drum(cells, {fmt::format("mesh.z={{ range = [-1.13, 1.1], cells = {} }}", cells),
                             "boundary.z=wall", "body.drum={ distance = '1 - x^2 - y^2 - z^2' }",
                             "initial.velocity=" + swirl("max(1 - x^2 - y^2 - z^2, 0)/1000"),
                             "forcing.acceleration=" + swirl("0.005")}));
    // Away from the faces that the wall cuts.
    const Field u = trial.to_time(0.05).fields(Quantity::face_velocity)[0];
    return 1000 * trial.mean_error(u, [](Point at) {
      const double q = 1 - at[0] * at[0] - at[1] * at[1] - at[2] * at[2];
      return q > 0.15 ? (2 * at[2] - at[1]) * q / 1000 : std::nan("");
    });
  });
}

// The swirl r (1 - r^2) takes the moment of its forcing to the wall.
TEST(Bodies, MomentOfASwirl) {
  Trial trial(drum(48, {R"(forcing.acceleration=["-4*y", "4*x"])"}));
  EXPECT_NEAR(trial.to_steady(1e-4).monitor("drum.moment_z") / (2 * pi), 1, 0.01);
  EXPECT_NEAR(trial.monitor("dissipation") / (2.0 / 3), 1, 0.01);
}

TEST(Bodies, MomentIsArmTimesForceInEveryOrderOfTheAxes) {
  std::array cells{12, 14, 16};
  constexpr Point arm{0.1, -0.2, 0.15};
  do {
    Trial trial(case_of(fmt::format(R"toml(
      mesh.x = {{ range = [-1, 1], cells = {} }}
      mesh.y = {{ range = [-1, 1], cells = {} }}
      mesh.z = {{ range = [-1, 1], cells = {} }}
      fluid.viscosity = 1
      boundary = {{ x = "periodic", y = "periodic", z = "periodic" }}
      initial.velocity = [0.01, 0.02, 0.03]
      [body.ball]
      shape = "sphere"
      center = [0, 0, 0]
      radius = 0.45
      reference = {{ center = [-0.1, 0.2, -0.15], velocity = 2, area = 3, length = 5 }})toml",
                                    cells[0], cells[1], cells[2])));
    trial.to_step(10);
    const auto column = [&](const char* name, int axis) {
      return trial.monitor(fmt::format("ball.{}_{}", name, axis_names[axis % 3]));
    };
    for (int a = 0; a < 3; ++a) {
      const double force = column("force", a);
      const double moment = column("moment", a);
      EXPECT_GT(force, 0);
      EXPECT_NEAR(moment / (arm[(a + 1) % 3] * column("force", a + 2) -
                            arm[(a + 2) % 3] * column("force", a + 1)),
                  1, 1e-3);
      EXPECT_DOUBLE_EQ(column("coefficient", a), force / 6);
      EXPECT_DOUBLE_EQ(column("moment_coefficient", a), moment / 30);
    }
  } while (std::ranges::next_permutation(cells).found);
}

TEST(Bodies, FluidAtRestLiftsABodyByItsWeight) {
  Trial trial(case_of(R"toml(
    mesh = { x = { range = [0, 1], cells = 40 }, y = { range = [0, 1], cells = 50 } }
    fluid.viscosity = 0.05
    boundary = { x = "wall", y = "wall" }
    forcing.acceleration = [0, -10]
    body.ball = { shape = "sphere", center = [0.47, 0.52], radius = 0.3 })toml"));
  EXPECT_NEAR(trial.to_time(0.5).monitor("ball.force_y") / (10 * pi * 0.09), 1, 0.01);
  EXPECT_LT(trial.monitor("kinetic_energy"), 1e-12);
}

// Steady flow past bodies in a channel of 3 by 2, at a Reynolds number near 10.
class Channel : public Trial {
 public:
  static constexpr double viscosity = 0.1;
  static constexpr double cell = 1.0 / 24;

  explicit Channel(const std::string& bodies)
      : Trial(case_of(fmt::format(R"toml(
          mesh = {{ x = {{ range = [0, 3], cells = 72 }}, y = {{ range = [0, 2], cells = 48 }} }}
          fluid.viscosity = {}
          boundary.x_min = {{ kind = "inflow", velocity = ["1.5*y*(2 - y)", 0] }}
          boundary.x_max = "outflow"
          boundary.y = "wall"
          {})toml",
                                  viscosity, bodies))) {
    to_steady(1e-4);
    velocity_ = fields(Quantity::face_velocity);
    pressure_ = fields(Quantity::pressure).front();
  }

  // The force and the moment about (1, 1) on all within a square, from the stress and the flow of
  // momentum through its sides.
  [[nodiscard]] Point balance() const {
    constexpr std::array low{10, 8};
    constexpr int side_length = 32;
    Point load{};
    for (int face = 0; face < 4; ++face) {
      const int d = face / 2;
      for (int n = 0; n < side_length; ++n) {
        Point at{};
        at[d] = (low[d] + face % 2 * side_length) * cell;
        at[1 - d] = (low[1 - d] + n + 0.5) * cell;
        const double area = face % 2 == 0 ? -cell : cell;
        const std::array force{area * stress(0, d, at), area * stress(1, d, at)};
        load = {load[0] + force[0], load[1] + force[1],
                load[2] + (at[0] - 1) * force[1] - (at[1] - 1) * force[0]};
      }
    }
    return load;
  }

  // Through the line from the floor up to a point, over that of the whole channel.
  [[nodiscard]] double flux_below(double x, double y) const {
    double flux = 0;
    for (int j = 0; (j + 0.5) * cell < y; ++j)
      flux += value(velocity_[0], {x, (j + 0.5) * cell, 0});
    return flux * cell / 2;
  }

 private:
  [[nodiscard]] double value(const Field& field, const Point& at) const {
    const Point first = position(field, 0);
    const double i = (at[0] - first[0]) / cell;
    const double j = (at[1] - first[1]) / cell;
    const auto row = [&](int above) {
      const double* left =
          &field.values[(static_cast<int>(j) + above) * field.info.shape[0] + static_cast<int>(i)];
      return std::lerp(left[0], left[1], std::fmod(i, 1));
    };
    return std::lerp(row(0), row(1), std::fmod(j, 1));
  }

  [[nodiscard]] double gradient(int c, int d, Point at) const {
    at[d] += cell / 2;
    const double above = value(velocity_[c], at);
    at[d] -= cell;
    return (above - value(velocity_[c], at)) / cell;
  }

  [[nodiscard]] double stress(int c, int d, const Point& at) const {
    return viscosity * (gradient(c, d, at) + gradient(d, c, at)) -
           (c == d ? value(pressure_, at) : 0) - value(velocity_[c], at) * value(velocity_[d], at);
  }

  std::vector<Field> velocity_;
  Field pressure_;
};

TEST(Bodies, LoadEqualsTheBalanceOfAControlVolume) {
  for (const auto& [name, shape] : {
           std::pair("circle", R"(shape = "cylinder", center = [1.03, 0.91], radius = 0.3)"),
           std::pair("square", R"(shape = "box", min = [0.75, 0.625], max = [1.25, 1.125])"),
           std::pair("plate", R"(distance = "max(abs(0.8*x - 0.6*y - 0.25) - 0.4, )"
                              R"toml(abs(0.6*x + 0.8*y - 1.43) - 0.01)")toml"),
       }) {
    Channel channel(fmt::format("body.b = {{ {}, reference.center = [1, 1] }}", shape));
    const auto [x, y, moment] = channel.balance();
    const double force = std::hypot(x, y);
    const double force_error =
        std::hypot(channel.monitor("b.force_x") - x, channel.monitor("b.force_y") - y) / force;
    const double moment_error = (channel.monitor("b.moment_z") - moment) / (force * 0.5);
    fmt::print("{:<8} force off by {:.3f}%, moment by {:.3f}% of force times size\n", name,
               100 * force_error, 100 * moment_error);
    EXPECT_LT(force_error, 0.005) << name;
    EXPECT_LT(std::abs(moment_error), 0.005) << name;
  }
}

// Each line ends in the wall, so what crosses it has passed through the wall.
TEST(Bodies, WallAcrossPartOfAChannelIsTight) {
  Channel upright(R"(
    body.foot = { shape = "box", min = [0.9, -1], max = [1.1, 0.5] }
    body.sheet = { shape = "box", min = [1, 0.4], max = [1, 1.2] })");
  Channel leaning(R"toml(body.ramp.distance = "max(abs(y - x + 0.31) - 0.01, x - 1.4)")toml");
  for (const double leak : {upright.flux_below(1, 1.1), leaning.flux_below(1.25, 0.94)}) {
    fmt::print("leak {:.1e} of the flux\n", leak);
    EXPECT_LT(std::abs(leak), 1e-4);
  }
  EXPECT_NEAR(upright.flux_below(1, 1.95), 1, 0.02);
}

// The faces that a smooth floor cuts are partly open, but not those under a fin.
TEST(Bodies, FinOnAThickFloorIsTight) {
  for (const char* lean : {"0", "0.4", "1", "-1.7", "4"}) {
    for (const char* floor : {"y - 0.23", "y - 0.23 - 0.1*sin(2*pi*x/3)"}) {
      Trial trial(case_of(fmt::format(R"toml(
        mesh = {{ x = {{ range = [0, 3], cells = 60 }}, y = {{ range = [0, 0.7], cells = 14 }} }}
        fluid.viscosity = 1
        boundary = {{ x = "wall", y = "wall" }}
        body.floor.distance = "{0}"
        body.fin.distance = "abs(x - 1.41 - {1}*(y - 0.45)) - 0.002"
        [scalar.c]
        diffusivity = 1
        initial = "x < 1.41 + {1}*(y - 0.45) - 0.3"
        boundary = {{ x.gradient = 0, y.gradient = 0 }})toml",
                                      floor, lean)));
      const Field c = trial.to_step(40).scalar();
      EXPECT_EQ(c.values[11 * 60 + 58], 0) << "lean " << lean << " on " << floor;
    }
  }
}

TEST(Bodies, BodyAcrossPeriodicFacesFeelsWhatItDoesInTheMiddle) {
  const auto array_at = [](const char* center) {
    Trial trial(case_of(fmt::format(R"toml(
      mesh = {{ x = {{ range = [0, 1], cells = 32 }}, y = {{ range = [0, 1], cells = 24 }} }}
      fluid.viscosity = 0.05
      boundary = {{ x = "periodic", y = "periodic" }}
      forcing.bulk_velocity = {{ x = 1, y = 0.3 }}
      body.b = {{ shape = "sphere", center = {}, radius = 0.23 }})toml",
                                    center)));
    trial.to_steady(1e-5);
    return trial;
  };
  Trial middle = array_at("[0.51, 0.48]");
  Trial corner = array_at("[0.01, 0.98]");
  for (const char* column : {"b.force_x", "b.force_y", "b.moment_z"}) {
    EXPECT_NEAR(corner.monitor(column), middle.monitor(column), 1e-6) << column;
  }
  EXPECT_NEAR(corner.monitor("bulk_velocity_x"), 1, 1e-12);
  // The body takes all that the forcing gives the fluid.
  EXPECT_NEAR(corner.monitor("b.force_x") / corner.monitor("forcing.acceleration_x"),
              1 - pi * 0.23 * 0.23, 0.005);
}

TEST(Bodies, SliverOfACellLeavesTheStepAlone) {
  const auto step_with = [](const char* body) {
    return Trial(case_of(fmt::format(R"toml(
      mesh = {{ x = {{ range = [0, 1], cells = 16 }}, y = {{ range = [0, 1], cells = 16 }} }}
      fluid.viscosity = 1
      boundary = {{ x = "periodic", y = "wall" }}
      initial.velocity = [1e-3, 0]
      solver.diffusion = "explicit"
      {})toml",
                                     body)))
        .to_step(200)
        ->dt();
  };
  EXPECT_NEAR(step_with(R"(body.b.distance = "y - 8.5/16 + 1e-6")") / step_with(""), 1, 1e-3);
}

}  // namespace
}  // namespace squall

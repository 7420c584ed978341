// Open faces, scalars and probes.
#include <array>
#include <utility>

#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using Kind = ScalarCondition::Kind;

constexpr std::string_view heated_pipe = R"toml([mesh]
x = { range = [0, 0.3], cells = 4 }
y = { range = [0, 1], cells = 8 }
[fluid]
viscosity = 0.1
[boundary]
x_min = { kind = "inflow", velocity = ["y*t", 0] }
x_max = "outflow"
y = "wall"
[probe.wake]
at = ["3*0.1", 0.5]
[scalar.salt]
diffusivity = 0
boundary = { x_min = { value = 1 }, y = { gradient = 0 } }
[scalar.T]
diffusivity = 0.25
initial = "x + y"
noise = 0.5
source = "u*t"
buoyancy = [0, 2]
boundary = { x_min = { value = "t" }, y = { gradient = 3 }, y_max = { value = 4 } }
[probe.ahead]
at = [0, 0.25]
[monitor]
rise = "wake.T - ahead.T"
[time]
end = 1
)toml";

LoadedCase pipe_with(const Overrides& overrides) {
  return parse_case(heated_pipe, "pipe", overrides);
}

void expect_pipe(const Case& setup) {
  const std::array<double, 7> xyztuvw{1, 2, 0, 3, 5, 0, 0};
  EXPECT_EQ(setup.boundary[0][0].kind, BoundaryKind::inflow);
  EXPECT_EQ(setup.boundary[0][0].velocity[0](xyztuvw), 6);
  EXPECT_EQ(setup.boundary[0][1].kind, BoundaryKind::outflow);
  ASSERT_THAT(setup.scalars, ElementsAre(Field(&Scalar::name, "salt"), Field(&Scalar::name, "T")));
  const Scalar& heat = setup.scalars[1];
  EXPECT_EQ(heat.diffusivity, 0.25);
  EXPECT_EQ(heat.initial(xyztuvw), 3);
  EXPECT_EQ(heat.noise, 0.5);
  EXPECT_EQ(heat.source(xyztuvw), 15);
  EXPECT_THAT(heat.buoyancy, ElementsAre(0, 2, 0));
  EXPECT_EQ(heat.boundary[0][0].amount(xyztuvw), 3);
  EXPECT_EQ(heat.boundary[1][0].kind, Kind::gradient);
  EXPECT_EQ(heat.boundary[1][1].kind, Kind::value);
  EXPECT_EQ(heat.boundary[1][1].amount(), 4);
  ASSERT_THAT(setup.probes, ElementsAre(Field(&Probe::name, "wake"), Field(&Probe::name, "ahead")));
  EXPECT_THAT(setup.probes[0].at, ElementsAre(0.3, 0.5, 0));
  EXPECT_THAT(setup.output.scalars, ElementsAre("salt", "T"));
}

TEST(ScalarsAndProbes, AreReadAndWrittenBackInOrder) {
  const LoadedCase first = pipe_with({});
  expect_pipe(first.setup);
  EXPECT_THAT(first.text, HasSubstr("\n[scalar.T]\n"));
  const LoadedCase second = parse_case(first.text, "again");
  expect_pipe(second.setup);
  EXPECT_EQ(second.physics, first.physics);
  EXPECT_EQ(second.text, first.text);
}

TEST(ScalarsAndProbes, FollowOverrides) {
  const Case setup = pipe_with({"scalar.T.boundary.y.value=7", "scalar.salt=none"}).setup;
  ASSERT_EQ(setup.scalars.size(), 1);
  EXPECT_EQ(setup.scalars[0].boundary[1][0].kind, Kind::value);
  EXPECT_EQ(setup.scalars[0].boundary[1][0].amount(), 7);

  const Output output = pipe_with({"output.fields=[T,T]"}).setup.output;
  EXPECT_THAT(output.fields, ElementsAre());
  EXPECT_THAT(output.scalars, ElementsAre("T"));
}

TEST(ScalarsAndProbes, EveryKeyOfAScalarIsPhysics) {
  for (const char* change :
       {"scalar.salt=none", "scalar.T.diffusivity=1", "scalar.T.initial=x", "scalar.T.noise=1",
        "scalar.T.source=0", "scalar.T.buoyancy=[1,2]", "scalar.T.boundary.y_min.value=3",
        "initial.seed=2", "boundary.x_min.velocity=[y,0]"}) {
    EXPECT_NE(pipe_with({change}).physics, pipe_with({}).physics) << change;
  }
}

TEST(ScalarsAndProbes, FaultsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"scalar.diffusivity=1", "put its keys under [scalar.NAME]"},
      {"scalar.dye.initial=1", "scalar.dye.diffusivity: missing"},
      {"scalar.dye.diffusivity=1", "scalar.dye.boundary.x_min: missing"},
      {"scalar.pressure.diffusivity=1", "is taken"},
      {"scalar.a/b.diffusivity=1", "a name has only"},
      {"scalar.T.diffusivity=-1", "at least 0"},
      {"scalar.T.initial=t", "cannot depend on t"},
      {"scalar.T.buoyancy=[0,y]", "cannot depend on y"},
      {"scalar.T.boundary.x_max.gradient=0", "x_max is an outflow"},
      {"scalar.T.boundary.z.value=0", "the mesh is 2D"},
      {"scalar.T.boundary.x_min=1", "expected a table"},
      {"scalar.T.boundary.x_min={value=1,gradient=0}", "not both"},
      {"scalar.T.boundary.x_min.value=none", "give a value or a gradient"},
      {"boundary.y=periodic", "y_min is periodic"},
      {"probe.T.at=[0,0]", "[scalar.T] has this name"},
      {"probe.y_min.at=[0,0]", "is taken"},
      {"probe.wake.at=[0,1.01]", "y = 1.01 is outside the domain"},
      {"probe.wake.at=[0,0,0]", "a list of 2 values"},
      {"output.fields=[sallt]", "did you mean 'salt'?"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(refusal([&] { pipe_with({fault.first}); }), HasSubstr(fault.second));
  }
}

}  // namespace
}  // namespace squall::test

// What a sound case turns into.
#include <array>
#include <cmath>
#include <future>
#include <numbers>

#include "io/case/case_file.hpp"
#include "io/text/duration.hpp"
#include "solver/diagnostics/monitor_columns.hpp"
#include "tests/support/case_text.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view full_case = R"toml(title = "A \"full\" case \\ é\t"
[monitor]
twice = "2*stress + t"
stress = "Re*y_min.shear_z"
[parameters]
nu = "1/Re"
Re = 300.0
N = 6
[mesh]
x = { range = [0, "2*pi"], cells = "2*N" }
y = { range = [-0.0, 2], cells = 4, map = "s^2" }
[mesh.z]
faces = [1e-7, 0.1, "1/3", 0.30000000000000004e1]
[fluid]
viscosity = "nu"
[boundary]
x = "periodic"
y = "wall"
y_max = { kind = "wall", velocity = ["x*t", 0, "z"] }
z = "slip"
[initial]
velocity = [1, "y", """
  z +
  x"""]
noise = 0.05
seed = 9007199254740993
time = 2
[forcing]
acceleration = ["-w", "u", "v + t"]
bulk_velocity.x = "1 + t"
[time]
end = 10
steps = 1e6
steady = 1e-6
cfl = 0.5
max_dt = 0.1
dt = 0.01
[solver]
precision = "single"
[output]
interval = 0.5
start = 3
fields = ["vorticity", "pressure"]
compression = 2
monitor_every = 7
[checkpoint]
every = 01:00:30
)toml";

void expect_full_case(const Case& setup) {
  const Variables at{2, 3, 5, 7, 11, 13, 17};
  EXPECT_EQ(setup.title, "A \"full\" case \\ é\t");
  EXPECT_EQ(setup.mesh.dimensions, 3);
  EXPECT_EQ(setup.mesh.cells(0), 12);
  EXPECT_EQ(setup.mesh.faces[0].back(), 2 * std::numbers::pi);
  EXPECT_THAT(setup.mesh.faces[1], ElementsAre(0, 0.125, 0.5, 1.125, 2));
  EXPECT_THAT(setup.mesh.faces[2], ElementsAre(1e-7, 0.1, 1.0 / 3, 0.30000000000000004e1));
  EXPECT_EQ(setup.viscosity, 1.0 / 300);
  EXPECT_TRUE(setup.is_periodic(0));
  EXPECT_EQ(setup.boundary[1][0].kind, BoundaryKind::wall);
  EXPECT_EQ(setup.boundary[1][0].velocity[0], Expression(0));
  EXPECT_EQ(setup.boundary[1][1].velocity[0](at), 14);
  EXPECT_EQ(setup.boundary[2][1].kind, BoundaryKind::slip);
  EXPECT_EQ(setup.initial.velocity[2](at), 7);
  EXPECT_EQ(setup.initial.noise, 0.05);
  EXPECT_EQ(setup.initial.seed, 9007199254740993U);
  EXPECT_EQ(setup.initial.time, 2);
  EXPECT_EQ(setup.forcing.acceleration[0](at), -17);
  EXPECT_EQ(setup.forcing.acceleration[1](at), 11);
  EXPECT_EQ(setup.forcing.acceleration[2](at), 20);
  EXPECT_EQ(setup.forcing.bulk_velocity[0].value_or(0)(at), 8);
  EXPECT_EQ(setup.forcing.bulk_velocity[2], std::nullopt);
  EXPECT_EQ(setup.time.end, 10);
  EXPECT_EQ(setup.time.steps, 1'000'000);
  EXPECT_EQ(setup.time.steady, 1e-6);
  EXPECT_EQ(setup.time.cfl, 0.5);
  EXPECT_EQ(setup.time.max_dt, 0.1);
  EXPECT_EQ(setup.time.dt, 0.01);
  EXPECT_EQ(setup.precision, Precision::float32);
  EXPECT_EQ(setup.output.precision, Precision::float32);
  EXPECT_EQ(setup.output.interval, 0.5);
  EXPECT_EQ(setup.output.start, 3);
  EXPECT_THAT(setup.output.fields, ElementsAre(Quantity::vorticity, Quantity::pressure));
  EXPECT_EQ(setup.output.compression, 2);
  EXPECT_EQ(setup.output.monitor_every, 7);
  EXPECT_EQ(setup.checkpoint_seconds, 3630);
}

TEST(CaseFile, ReadsEveryKeyAndWritesItBack) {
  const LoadedCase first = parse_case(full_case, "full");
  expect_full_case(first.setup);
  const LoadedCase second = parse_case(first.text, "again");
  expect_full_case(second.setup);
  EXPECT_EQ(second.physics, first.physics);
  EXPECT_EQ(second.text, first.text);
}

TEST(CaseFile, OrdersMonitorColumnsByDependence) {
  const Case setup = parse_case(full_case, "full").setup;
  std::vector<double> row;
  for (const MonitorColumn& column : monitor_columns(setup)) {
    const auto own = std::ranges::find(setup.monitor, column.name, &DerivedColumn::name);
    if (own != setup.monitor.end()) {
      row.push_back(own->value(row));
    } else {
      row.push_back(column.name == "y_min.shear_z" || column.name == "time" ? 2 : NAN);
    }
  }
  EXPECT_EQ(setup.monitor.back().name, "twice");
  EXPECT_EQ(row.back(), 1202);
}

TEST(CaseFile, FillsInTheDefaults) {
  const LoadedCase loaded = small_case_with({"parameters.Re=400"});
  EXPECT_EQ(loaded.setup.mesh.dimensions, 2);
  EXPECT_THAT(loaded.setup.mesh.faces[2], ElementsAre(0, 1));
  EXPECT_EQ(loaded.setup.checkpoint_seconds, 1800);
  EXPECT_EQ(loaded.setup.precision, Precision::float64);
  EXPECT_EQ(loaded.setup.diffusion, Diffusion::automatic);
  for (const char* line :
       {"\nRe = 400\n", "\nviscosity = \"1/Re\"\n", "\ncfl = 0.8\n",
        "\nfields = [\"velocity\", \"pressure\"]\n", "\nevery = \"00:30:00\"\n"}) {
    EXPECT_THAT(loaded.text, HasSubstr(line));
  }
}

TEST(CaseFile, IsTheSameAsPeopleSaveAndTypeIt) {
  std::string windows = "\uFEFF";
  for (const char c : small_case) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text :
       {windows, replaced(small_case, "\"periodic\"", "'Periodic'"),
        replaced(small_case, "kind = \"wall\"", "kind = \"WALL \""),
        replaced(small_case, "cells = 8", "cells = 8.0"),
        replaced(small_case, "cells = 4", "cells = '1.2/0.3'"),
        replaced(small_case, "\"1/Re\"", "1e-2"),
        replaced(small_case, "range = [0, 2], cells = 4", "faces = [0, 0.5, 1, 1.5, 2]")}) {
    EXPECT_EQ(parse_case(text, "other").physics, small_case_with({}).physics) << text;
  }
}

TEST(CaseFile, PhysicsLeavesOutWhatMayChangeOnTheWay) {
  const Overrides changes{"title=Other",
                          "time.end=7",
                          "time.cfl=0.1",
                          "output.interval=1",
                          "checkpoint.every=never",
                          "monitor.E=2*kinetic_energy",
                          "probe.wake.at=[1,0.5]",
                          "initial.seed=5"};
  EXPECT_EQ(small_case_with(changes).physics, small_case_with({}).physics);
}

TEST(CaseFile, PhysicsNamesTheKeyThatDiffers) {
  const Overrides base{"initial.noise=0.1", "initial.velocity=[sin(x),0]", "mesh.y.map=s^2"};
  const auto before = small_case_with(base).physics;
  const std::map<std::string, std::string> changes{
      {"parameters.Re=100.00000000001", "fluid.viscosity"},
      {"mesh.x.cells=5", "mesh.x"},
      {"mesh.y.map=s^2.000001", "mesh.y"},
      {"boundary.y_min=slip", "boundary.y_min"},
      {"boundary.y_max.velocity=[2,0]", "boundary.y_max.velocity"},
      {"initial.velocity=[sin(y),0]", "initial.velocity"},
      {"initial.velocity=[cos(x),0]", "initial.velocity"},
      {"initial.noise=0.2", "initial.noise"},
      {"initial.seed=2", "initial.seed"},
      {"initial.time=0.5", "initial.time"},
      {"initial.from=coarse.out", "initial.from"},
      {"forcing.acceleration=[0,1]", "forcing.acceleration"},
      {"forcing.bulk_velocity.x=0", "forcing.bulk_velocity.x"},
      {"solver.diffusion=explicit", "solver.diffusion"},
      {"solver.precision=single", "solver.precision"}};
  for (const auto& [change, key] : changes) {
    Overrides overrides = base;
    overrides.push_back(change);
    EXPECT_THAT(before, testing::Not(testing::Contains(
                            testing::Pair(key, small_case_with(overrides).physics.at(key)))));
  }
}

TEST(CaseFile, ASourceReplacesTheInitialField) {
  TemporaryFolder folder;
  const std::string file = folder.write(
      "cases/fine.toml",
      std::string(small_case) + "[initial]\nnoise = 1\nfrom = '../coarse.out/'\ntime = 'source'\n");
  const LoadedCase loaded = load_case(file);
  EXPECT_EQ(loaded.setup.initial.from, folder.path() / "coarse.out");
  EXPECT_EQ(loaded.setup.initial.time, std::nullopt);
  EXPECT_EQ(loaded.setup.initial.noise, 0);
  EXPECT_EQ(parse_case(loaded.text, "elsewhere").physics, loaded.physics);
  EXPECT_THAT(refusal([&] { load_case(file, Overrides{"initial.seed=2"}); }),
              HasSubstr("has no effect"));
}

TEST(CaseFile, LoadsOnManyThreadsAtOnce) {
  const auto load = [](int n) { return small_case_with({"parameters.Re=" + std::to_string(n)}); };
  std::array<std::future<LoadedCase>, 8> loads;
  for (int n = 0; n < 8; ++n) loads[n] = std::async(std::launch::async, load, n + 1);
  for (int n = 0; n < 8; ++n) EXPECT_EQ(loads[n].get().setup.viscosity, 1.0 / (n + 1));
}

TEST(BuiltinCases, AreSortedTitledResizableAndRepeatable) {
  std::vector<std::string> names;
  for (const BuiltinCase& builtin : builtin_cases()) {
    const std::string& name = names.emplace_back(builtin.name);
    // An axis with a fine core derives its number of cells.
    const bool has_core = builtin.text.find("fine =") != std::string_view::npos;
    const LoadedCase loaded =
        load_case(name, Overrides{has_core ? "parameters.N=10" : "mesh.x.cells=21"});
    EXPECT_TRUE(builtin_case(name).text.starts_with("# ")) << name;
    EXPECT_NE(loaded.setup.title, "");
    if (has_core) {
      EXPECT_LT(loaded.setup.mesh.cells(0), load_case(name, {}).setup.mesh.cells(0)) << name;
    } else {
      EXPECT_EQ(loaded.setup.mesh.cells(0), 21);
    }
    EXPECT_EQ(parse_case(loaded.text, name).physics, loaded.physics);
  }
  EXPECT_TRUE(std::ranges::is_sorted(names));
  EXPECT_THAT(names, testing::IsSupersetOf({"cavity", "cavity-3d", "channel", "duct", "shear-layer",
                                            "taylor-green"}));
  EXPECT_THAT(refusal([] { builtin_case("chanel"); }), HasSubstr("did you mean 'channel'?"));
}

TEST(BuiltinCases, LoadAtAnySize) {
  const Mesh mesh = load_case("taylor-green", Overrides{"parameters.N=4096"}).setup.mesh;
  EXPECT_EQ(mesh.cell_count(), std::int64_t{1} << 36);
  EXPECT_TRUE(mesh.is_uniform(2));
}

TEST(Duration, HasAllThreeFields) {
  EXPECT_EQ(parse_duration("1:02:03"), 3723);
  EXPECT_EQ(parse_duration("48:00:00"), 172800);
  EXPECT_EQ(parse_duration("2-00:00:01"), 172801);
  EXPECT_EQ(format_duration(3722.6), "01:02:03");
  EXPECT_EQ(format_duration(172801), "2-00:00:01");
  EXPECT_THAT(refusal([] { parse_duration("24:00"); }), HasSubstr("ambiguous"));
  for (const char* text : {"", "30", "1-12", "-1:00:00", "1:00:00:00", "1-1-1:00:00", "1h:00:00",
                           "99999999999:00:00"}) {
    EXPECT_THAT(refusal([&] { parse_duration(text); }), HasSubstr("[D-]HH:MM:SS")) << text;
  }
}

}  // namespace
}  // namespace squall::test

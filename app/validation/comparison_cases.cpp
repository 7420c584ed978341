// Few sizes here fit a tile, and each boundary kind meets each axis with either spacing.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>

#include "app/validation/comparison.hpp"
#include "app/validation/sampled_record.hpp"
#include "app/validation/unit_box.hpp"
#include "io/expression/parser.hpp"
#include "solver/case/data_table.hpp"

namespace squall {
namespace {

using enum Boundaries;
using enum Stretching;

// What a case has besides its mesh and boundaries, by the word for it in the name of the case.
using Option = std::string_view;
constexpr Option driven =
    "driven";  // by a forcing in x y z t u v w, and a bulk velocity along each periodic axis
constexpr Option spin = "spin";            // a forcing that is linear in u v w
constexpr Option pulsed = "pulsed";        // inflows that jump within the first steps
constexpr Option measured = "measured";    // a table in the forcing, and on the wall y_max
constexpr Option reservoir = "reservoir";  // a total pressure on x_min
constexpr Option gusty = "gusty";          // inflows with synthetic turbulence
constexpr Option replayed = "replayed";    // inflows from a record that is shorter than the run
constexpr Option porous = "porous";        // a stiff linear drag in a patch, and a quadratic one
constexpr Option wray = "Wray";          // bodies and implicit diffusion take Wray's scheme anyway
constexpr Option heat = "heat";          // a buoyant scalar with a constant source
constexpr Option salt = "salt";          // another, with a source in x y z t u v w
constexpr Option dye = "dye";            // a passive scalar with a front and no diffusivity
constexpr Option reacting = "reacting";  // a fuel that warms the heat, and a forcing by both
constexpr Option ball = "ball";          // a body that holds the heat at a value, and probes
constexpr Option patched = "patched";    // the scalars' values hold on a part of each face
constexpr Option block =
    "block";                   // a body through the faces x_max and y_min, with a gradient of heat
constexpr Option fin = "fin";  // a body that cuts the face x_max in two
constexpr Option tumbling = "tumbling";  // a slab on a prescribed path, which holds the heat
constexpr Option sinking = "sinking";    // the ball, which is free
constexpr Option spinning = "spinning";  // the ball, in its place
constexpr Option slipping = "slipping";  // the ball
constexpr Option coarse = "coarse";      // the block, which has a roughness
constexpr Option implicit = "implicit";  // diffusion, along those axes that have many cells
constexpr Option smagorinsky = "Smagorinsky";
constexpr Option wale = "WALE";
constexpr Option vreman = "Vreman";
constexpr Option log_law = "log law";  // on the lower one of each pair of walls
constexpr Option fourth = "order 4";
constexpr Option upwind = "upwind";
constexpr Option monitors = "monitors";  // the user's own, of the flow and the heat
constexpr Option central = "central heat";
constexpr Option rough = "rough";  // noise with next to no viscosity, which turns upwinding on

struct BoxCase {
  std::vector<BoxAxis> axes;
  std::vector<Option> features{};  // NOLINT(readability-redundant-member-init)

  [[nodiscard]] bool has(Option feature) const { return std::ranges::count(features, feature) > 0; }
};

std::vector<BoxCase> closed_boxes() {
  return {
      // Every mix of spacings, since they choose between Fourier, cosine and matrix transforms.
      {{{70, periodic}, {37, periodic}, {45, periodic}}},
      {{{70, periodic}, {36, periodic}, {45, periodic}}, {driven, wray}},
      {{{70, walls}, {36, moving_walls}, {45, slip}}},
      {{{21, moving_walls}, {22, slip}, {97, walls}}, {driven, wray}},
      {{{70, walls, stretched}, {37, periodic}, {45, moving_walls}}, {driven}},
      {{{70, periodic}, {37, walls, stretched}, {45, periodic}}, {driven}},
      {{{21, slip}, {22, walls}, {97, moving_walls, stretched}}, {wray}},
      {{{21, moving_walls, stretched}, {22, slip, stretched}, {97, periodic}}, {driven, wray}},
      {{{70, periodic, stretched}, {37, wall_and_slip}, {45, slip, stretched}}},
      {{{21, wall_and_slip}, {22, periodic, stretched}, {97, walls, stretched}}, {driven}},
      {{{21, slip, stretched}, {22, moving_walls, stretched}, {97, periodic, stretched}}},
      {{{3, periodic}, {33, moving_walls, stretched}, {2, slip}}},
      {{{300, periodic}, {50, periodic}}, {driven}},
      {{{300, walls}, {50, moving_walls}}},
      {{{300, periodic}, {50, moving_walls, stretched}}, {driven, wray}},
      {{{300, moving_walls, stretched}, {50, slip}}, {wray}},
      {{{300, wall_and_slip, stretched}, {50, periodic, stretched}}, {driven}},
      // Lines too long for one block of threads.
      {{{24, periodic}, {2150, walls, stretched}}},
      {{{24, periodic}, {2160, periodic}}},
      {{{24, slip}, {2150, periodic, stretched}}},
      // Meshes that the GPU transforms in a kernel of its own, along two axes or one.
      {{{128, periodic}, {64, moving_walls}, {33, slip, stretched}}, {spin}},
      {{{192, walls}, {64, slip}, {22, moving_walls, stretched}}},
      {{{64, periodic}, {320, periodic}, {13, walls, stretched}}},
      {{{64, periodic}, {64, walls}, {65, walls, stretched}}},
      {{{64, periodic}, {1024, slip}, {23, walls, stretched}}},
      {{{640, periodic}, {27, walls, stretched}, {31, slip, stretched}}},
      {{{2048, walls}, {257, slip, stretched}}, {spin}},
      {{{4096, periodic}, {126, slip, stretched}}, {driven}},
      // The GPU's transform for any length: odd ones, every radix, and convolutions.
      {{{45, periodic}, {35, moving_walls}, {50, slip}}},
      {{{90, walls}, {56, slip}, {13, periodic, stretched}}, {driven}},
      {{{40, walls}, {1, periodic}, {20, walls, stretched}}},
      {{{9, periodic}, {307, walls}, {310, slip, stretched}}},
      {{{307, periodic}, {6, walls, stretched}, {311, slip, stretched}}},
      {{{1031, periodic}, {21, moving_walls, stretched}}},
      // Lengths that the GPU leaves to cuFFT, with cosines along either axis.
      {{{44, walls}, {39, slip}, {21, periodic, stretched}}},
      {{{26, periodic}, {33, moving_walls}, {21, walls, stretched}}},
      {{{143, walls}, {37, slip, stretched}}},
      // Large grids have tiles of their own.
      {{{1000, periodic}, {520, walls, stretched}}},
      {{{150, periodic}, {130, moving_walls, stretched}, {120, slip}}},
  };
}

// The solver splits the mesh along its longest stretched axis and puts a periodic one first, so
// these bring each feature to each of its own axes.
std::vector<BoxCase> engineering_boxes() {
  return {
      // Open faces.
      {{{70, in_and_out}, {21, walls}, {19, slip, stretched}}},
      {{{70, periodic}, {21, out_and_in}, {19, moving_walls, stretched}}, {driven, dye}},
      {{{70, periodic}, {18, slip}, {23, in_and_out, stretched}}, {wray, heat}},
      {{{70, out_and_in}, {21, in_and_out, stretched}, {23, out_and_in, stretched}}, {salt}},
      {{{35, inflows}, {21, periodic}, {19, inflows, stretched}}, {wray}},
      {{{140, outflows}, {37, in_and_out, stretched}}, {heat}},
      {{{140, out_and_in, stretched}, {37, out_and_in}}, {wray, dye}},
      {{{35, in_and_out}, {21, outflows, stretched}, {10, periodic}}, {pulsed, salt}},
      {{{70, in_and_out}, {37, walls, stretched}}, {pulsed, heat, ball}},
      // Pressure faces.
      {{{70, pressures}, {21, walls}, {19, periodic}}},
      {{{70, pressures}, {21, periodic}, {72, walls, stretched}}, {driven, heat}},
      {{{35, in_and_pressure}, {21, pressures}, {19, pressure_and_wall, stretched}}, {wray, dye}},
      {{{128, pressure_and_wall}, {64, periodic}, {33, walls, stretched}}},
      {{{64, walls}, {192, in_and_pressure}, {22, slip, stretched}}},
      {{{45, pressures}, {70, walls, stretched}}, {reservoir}},
      {{{70, pressures}, {37, slip}}, {rough}},
      {{{24, slip}, {1100, in_and_pressure, stretched}}},
      {{{140, in_and_pressure}, {37, pressure_and_wall}}, {fourth, upwind, salt, patched}},
      {{{35, pressures}, {21, walls}, {19, slip, stretched}}, {ball, block}},
      {{{35, walls}, {20, periodic}, {33, pressures, stretched}}, {heat, patched, block, implicit}},
      {{{70, pressures}, {67, walls, stretched}}, {porous, fin}},
      // Turbulent inflow.
      {{{35, in_and_out}, {21, walls}, {24, periodic}}, {gusty}},
      {{{20, periodic}, {18, slip}, {23, out_and_in, stretched}}, {gusty, upwind}},
      {{{70, in_and_pressure}, {37, walls, stretched}}, {gusty, fourth, implicit}},
      {{{35, in_and_out}, {21, walls, stretched}, {20, periodic}}, {replayed, fourth}},
      {{{37, periodic}, {70, in_and_out, stretched}}, {replayed}},
      // Scalars.
      {{{70, periodic}, {21, periodic}, {20, periodic}}, {heat, dye}},
      {{{70, walls, stretched}, {21, slip, stretched}, {19, periodic}}, {wray, heat}},
      {{{70, walls}, {21, periodic, stretched}, {19, moving_walls}}, {heat, salt}},
      {{{140, walls, stretched}, {37, walls, stretched}}, {heat}},
      {{{140, periodic}, {37, walls}}, {wray, heat, salt}},
      {{{144, periodic}, {126, slip}, {117, walls, stretched}}, {heat}},
      {{{35, in_and_out}, {21, walls}, {19, moving_walls, stretched}}, {wray, dye}},
      {{{35, periodic}, {21, periodic}, {19, walls, stretched}}, {spin, heat, monitors}},
      {{{35, in_and_out}, {21, walls}, {19, periodic, stretched}}, {heat, reacting}},
      {{{70, periodic}, {37, walls, stretched}}, {heat, reacting, ball, implicit}},
      // Moving bodies.
      {{{40, periodic}, {21, walls, stretched}, {24, periodic}}, {driven, tumbling, block, heat}},
      {{{40, in_and_out}, {24, walls}, {27, slip}}, {ball, sinking, vreman, upwind}},
      {{{70, walls}, {45, walls, stretched}}, {ball, sinking, implicit, heat, monitors}},
      {{{70, in_and_pressure}, {45, periodic}}, {tumbling, dye, implicit}},
      {{{70, periodic}, {45, periodic}}, {tumbling}},  // with one projection a step
      {{{35, periodic}, {21, periodic}, {24, walls}}, {ball, spinning, fourth}},
      // Bodies.
      {{{70, periodic}, {21, walls, stretched}, {20, periodic}}, {driven, ball, block}},
      {{{70, in_and_out}, {21, walls}, {19, slip, stretched}}, {heat, dye, ball, block}},
      {{{37, out_and_in, stretched}, {21, periodic}, {22, walls}}, {heat, salt, ball, block}},
      {{{140, periodic}, {37, periodic}}, {driven, heat, ball, block, monitors}},
      {{{140, in_and_out, stretched}, {37, walls, stretched}}, {salt, ball, block}},
      {{{35, in_and_out}, {21, walls, stretched}, {10, periodic}}, {fin}},
      {{{70, in_and_out, stretched}, {37, slip}}, {fin}},
      {{{35, in_and_out}, {21, walls}, {19, slip, stretched}}, {heat, ball, block, slipping}},
      {{{70, periodic}, {37, walls, stretched}}, {ball, slipping}},
      {{{35, periodic}, {21, walls, stretched}, {20, periodic}},
       {ball, block, coarse, vreman, log_law}},
      {{{21, walls}, {20, periodic}, {35, out_and_in, stretched}},
       {heat, ball, block, slipping, coarse, wale, log_law}},
      // Implicit diffusion.
      {{{210, periodic}, {6, slip}, {10, moving_walls, stretched}}, {driven, heat, implicit}},
      {{{6, periodic}, {210, moving_walls}, {10, slip, stretched}}, {heat, implicit}},
      {{{9, walls}, {8, periodic}, {70, in_and_out, stretched}}, {heat, implicit}},
      {{{35, moving_walls}, {33, out_and_in}, {34, periodic, stretched}}, {implicit}},
      {{{35, in_and_out}, {33, walls, stretched}, {36, periodic}}, {heat, ball, block, implicit}},
      {{{9, periodic}, {70, walls, stretched}, {8, slip}}, {driven, ball, implicit}},
      {{{70, moving_walls}, {67, moving_walls, stretched}}, {heat, implicit}},
      {{{70, periodic}, {67, out_and_in}}, {heat, dye, ball, block, implicit}},
      {{{20, periodic}, {9, periodic}, {60, walls, clustered}}, {driven, heat, implicit}},
      {{{12, in_and_out}, {70, moving_walls, clustered}}, {heat, implicit}},
      {{{8, periodic}, {1100, moving_walls, stretched}}, {implicit}},
      // Tables.
      {{{35, periodic}, {21, moving_walls, stretched}, {19, slip}}, {measured}},
      // Stiff drag.
      {{{35, in_and_out}, {21, walls}, {19, slip, stretched}}, {porous, heat}},
      {{{70, periodic}, {67, walls, stretched}}, {porous, implicit}},
      // Subgrid and wall models.
      {{{70, periodic}, {21, walls, stretched}, {20, periodic}}, {smagorinsky, log_law}},
      {{{35, walls}, {21, moving_walls, stretched}, {23, walls, stretched}}, {wale, log_law}},
      {{{35, in_and_out}, {21, walls}, {20, periodic}}, {heat, ball, vreman, log_law}},
      {{{35, periodic}, {22, moving_walls}, {20, slip}}, {driven, salt, smagorinsky}},
      {{{192, periodic}, {128, periodic}, {87, walls, stretched}}, {vreman}},
  };
}

// Each kernel of the stencil of radius 2, with each boundary kind and feature.
std::vector<BoxCase> wide_boxes() {
  return {
      {{{70, periodic}, {21, periodic}, {20, periodic}}, {fourth}},
      {{{36, periodic}, {18, periodic}, {41, walls, stretched}}, {fourth, upwind, heat, central}},
      {{{35, moving_walls}, {21, periodic, stretched}, {23, slip, stretched}}, {fourth}},
      {{{33, periodic, stretched}, {2, periodic}, {40, walls, stretched}}, {driven, fourth}},
      {{{35, in_and_out}, {21, walls}, {19, slip, stretched}}, {upwind, ball, block}},
      {{{40, periodic}, {35, walls, stretched}, {19, periodic}}, {driven, upwind, vreman, log_law}},
      {{{35, walls}, {10, periodic}, {23, out_and_in, stretched}},
       {fourth, heat, central, ball, wale}},
      {{{9, periodic}, {70, walls, stretched}, {8, slip}}, {fourth, heat, central, implicit}},
      {{{140, periodic}, {37, moving_walls, stretched}}, {fourth, upwind}},
      {{{140, in_and_out}, {37, outflows, stretched}}, {fourth, heat, central, dye, block}},
      {{{35, periodic}, {21, periodic}, {19, walls, stretched}}, {heat, central}},
      {{{36, periodic}, {21, periodic}, {20, walls, stretched}}, {spin, fourth, heat, central}},
      {{{36, periodic}, {21, periodic}, {20, walls, stretched}}, {driven, fourth}},
      {{{36, periodic}, {21, walls}, {20, periodic}}, {rough}},
  };
}

void add_forcing(UnitBox& box) {
  box.acceleration = {"v + sin(2*pi*y - 3*t)", "x*(1 - x) - u", "-z*w"};
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    if (box.axes[axis].boundaries != periodic) continue;
    box.settings.push_back(fmt::format(R"(forcing.bulk_velocity.{}="0.3 + t")", axis_names[axis]));
  }
}

// Values and gradients take turns around the faces, and vary in space and time.
void add_scalar(UnitBox& box, const std::string& name, const std::string& keys,
                bool has_patches = false) {
  box.settings.push_back(fmt::format("scalar.{}={{ {} }}", name, keys));
  for (int face = 0; face < 2 * box.dimensions(); ++face) {
    const BoundaryKind kind = box.kind(face / 2, face % 2);
    if (kind == BoundaryKind::periodic || kind == BoundaryKind::outflow) continue;
    const bool is_value = is_open(kind) || face % 3 == 0;
    box.settings.push_back(fmt::format(R"toml(scalar.{}.boundary.{}.{}="cos(x - y + 4*t)")toml",
                                       name, face_name(face / 2, face % 2),
                                       is_value ? "value" : "gradient"));
    if (!has_patches || !is_value || kind == BoundaryKind::pressure) continue;
    box.settings.push_back(fmt::format(R"(scalar.{}.boundary.{}.where="abs(x - y) < 0.47")", name,
                                       face_name(face / 2, face % 2)));
  }
}

void add_scalars(UnitBox& box, const BoxCase& spec) {
  if (spec.has(heat)) {
    add_scalar(
        box, "heat",
        fmt::format(R"toml(diffusivity = {}, initial = "sin(2*pi*(x + y))", noise = 0.1, )toml"
                    "source = 0.5, buoyancy = {}",
                    1.4 * box.viscosity, box.vector_text({"0.3", "1", "-0.5"})),
        spec.has(patched));
  }
  if (spec.has(salt)) {
    add_scalar(
        box, "salt",
        fmt::format(R"(diffusivity = {}, initial = "x*y", source = "u*x - v*t", reference = "y", )"
                    "buoyancy = {}",
                    box.viscosity / 2, box.vector_text({"-1", "0", "0.4"})),
        spec.has(patched));
  }
  if (spec.has(reacting)) {
    add_scalar(box, "fuel", R"toml(diffusivity = 0.001, initial = "x*y", source = "-burn")toml");
    box.settings.insert(box.settings.end(), {"parameters.burn=200*(y + t)*fuel*exp(heat/4)",
                                             "scalar.heat.source=burn - heat - u"});
    box.acceleration = {"-fuel^2*u", "9*x*(heat - 1)^2", "fuel"};
  }
  if (spec.has(dye)) add_scalar(box, "dye", R"(diffusivity = 0, initial = "x + y < 0.9")");
}

void add_bodies(UnitBox& box, const BoxCase& spec) {
  const auto add = [&](const char* name, const std::string& keys, const char* heating) {
    box.settings.push_back(fmt::format("body.{}={{ {} }}", name, keys));
    // Two devices may stop after different numbers of solves, and then differ by the tolerance.
    box.settings.emplace_back("solver.tolerance=1e-14");
    if (!spec.has(heat)) return;
    box.settings.push_back(fmt::format(R"(body.{}.scalar.heat.{}="1 - x*t")", name, heating));
  };
  if (spec.has(ball)) {
    add("ball",
        R"(shape = "sphere", radius = 0.21, center = )" + box.vector_text({"0.42", "0.56", "0.49"}),
        "value");
    box.settings.push_back("probe.near.at=" + box.vector_text({"0.64", "0.57", "0.5"}));
    box.settings.push_back("probe.far.at=" + box.vector_text({"0.01", "0.81", "0.77"}));
  }
  if (spec.has(block)) {
    add("block",
        fmt::format(R"(shape = "box", min = {}, max = {})",
                    box.vector_text({"0.73", "-0.1", "0.2"}),
                    box.vector_text({"1.12", "0.28", "0.67"})),
        "gradient");
  }
  if (spec.has(tumbling)) {
    add("slab",
        fmt::format(
            R"toml(distance = "max(abs(x + y - 1) - 0.1, sqrt((x - 0.5)^2 + (y - 0.5)^2{}) - 0.2)", motion = {{ translate = {}, rotate = {} }})toml",
            spec.axes.size() == 3 ? " + (z - 0.5)^2" : "", box.vector_text({"-t", "t/2", "0"}),
            spec.axes.size() == 3 ? R"(["50*t", 0, "200*t"])" : R"("200*t")"),
        "value");
  }
  if (spec.has(sinking)) {
    box.settings.push_back(fmt::format(
        R"(body.ball.motion={{ free = ["x", "y", "rotate_z"], density = 0.7, gravity = {}, stiffness.x = 3 }})",
        box.vector_text({"1", "-9", "0"})));
  }
  if (spec.has(spinning))
    box.settings.emplace_back(R"(body.ball.motion.rotate=["90*t", 0, "200*t"])");
  if (spec.has(slipping)) box.settings.emplace_back("body.ball.model=slip");
  if (spec.has(coarse)) box.settings.emplace_back("body.block.roughness=0.003");
  if (spec.has(fin))
    add("fin", R"toml(distance = "max(0.6 - x, abs(y - 0.4) - 0.07)")toml", "value");
}

void add_models(UnitBox& box, const BoxCase& spec) {
  if (spec.has(smagorinsky)) box.settings.emplace_back("turbulence.model=smagorinsky");
  if (spec.has(wale)) box.settings.emplace_back("turbulence.model=wale");
  if (spec.has(vreman)) box.settings.emplace_back("turbulence.model=vreman");
  if (!spec.has(log_law)) return;
  box.viscosity = 1e-4;  // low enough to put the third cell in the logarithmic layer
  for (int axis = 0; axis < box.dimensions(); ++axis) {
    if (box.kind(axis, 0) != BoundaryKind::wall) continue;
    box.settings.push_back(fmt::format("boundary.{}.model=log_law", face_name(axis, 0)));
  }
}

// These cases have no files, so the table is made here.
void add_table(Case& setup) {
  setup.tables["f"] = std::make_shared<DataTable>(
      std::vector<PiecewiseLinear::Knot>{{0, 0}, {0.005, 0.2}, {0.41, 1}, {0.41, -1}, {0.9, 0.5}},
      "f");
  const auto parse = [&](std::string_view text) {
    return input::parse_expression(
        text, {.tables = setup.tables},
        {{"x", position_variable}, {"t", time_variable}, {"u", velocity_variable}});
  };
  setup.forcing.acceleration = {parse("f(t) - f(u/8 + 0.6)"), parse("f(x)"), 0};
  setup.boundary[1][1].velocity[0] = parse("f(x)*f(t)");
}

void add_gusts(UnitBox& box) {
  for (int face = 0; face < 2 * box.dimensions(); ++face) {
    if (box.kind(face / 2, face % 2) != BoundaryKind::inflow) continue;
    box.settings.push_back(
        fmt::format(R"toml(boundary.{}.turbulence={{intensity="0.1 + x/9", length=0.2}})toml",
                    face_name(face / 2, face % 2)));
  }
}

void add_records(Case& setup) {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (setup.boundary[axis][0].kind != BoundaryKind::inflow) continue;
    const auto velocity = [axis](const Point& at, double time) {
      const double wave =
          0.2 * std::sin(2 * std::numbers::pi * (at[0] + at[1] + at[2]) + 40 * time);
      Point made{wave, -wave, wave / 2};
      made[axis] += 0.7;
      return made;
    };
    setup.boundary[axis][0].record =
        std::make_shared<SampledRecord>(setup, axis, std::vector{0.0, 0.01, 0.015, 0.03}, velocity);
  }
}

NamedCase make_case(const BoxCase& spec, Precision precision) {
  UnitBox box = stirred_box(spec.axes, spec.has(implicit) ? 0.05 : 0.002);
  box.settings.emplace_back(spec.has(implicit) ? "solver.diffusion=implicit"
                                               : "solver.diffusion=explicit");
  if (spec.has(driven)) add_forcing(box);
  if (spec.has(spin)) box.acceleration = {"2*v - u/2 + 1", "-2*u", "(u - w)/4"};
  if (spec.has(porous)) {
    box.acceleration = {"x*y > 0.5 ? -1e4*u : -(x < 0.4)*hypot(u, v)*u",
                        "x*y > 0.5 ? 1e4*(0.1 - v) : 0", "sin(x*y*z - t)"};
  }
  if (spec.has(pulsed)) box.inflow_speed = "t > 0.005 ? 1.5 : 1";
  if (spec.has(reservoir)) box.settings.emplace_back("boundary.x_min.total=true");
  if (spec.has(gusty)) add_gusts(box);
  add_models(box, spec);
  add_scalars(box, spec);
  add_bodies(box, spec);
  if (spec.has(monitors)) {
    box.settings.emplace_back(
        R"toml(monitor={a="mean(u^2 + heat^2*y)", b="integral(abs(v*p)*exp(x*y - t))", )toml"
        R"toml(c="maximum(u*heat)", d="minimum(v)"})toml");
  }
  if (spec.has(fourth)) box.settings.emplace_back("solver.order=4");
  if (spec.has(upwind)) box.settings.emplace_back("solver.advection=upwind");
  if (spec.has(central)) box.settings.emplace_back("scalar.heat.advection=central");
  if (spec.has(rough))
    box.settings.insert(box.settings.end(), {"fluid.viscosity=1e-6", "initial.noise=0.5"});

  NamedCase named{box.description(),
                  box.to_case(precision, spec.has(wray) ? Scheme::wray : Scheme::soonest)};
  if (spec.has(measured)) add_table(named.setup);
  if (spec.has(replayed)) add_records(named.setup);
  for (const Option feature : spec.features) {
    named.name += fmt::format(" {}", feature);
  }
  return named;
}

}  // namespace

std::vector<NamedCase> comparison_cases(Precision precision) {
  std::vector<NamedCase> cases;
  for (const std::vector<BoxCase>& group : {closed_boxes(), engineering_boxes(), wide_boxes()}) {
    for (const BoxCase& spec : group) cases.push_back(make_case(spec, precision));
  }
  return cases;
}

}  // namespace squall

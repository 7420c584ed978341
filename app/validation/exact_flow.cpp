#include "app/validation/exact_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "app/validation/field.hpp"
#include "io/expression/parser.hpp"

namespace squall {
namespace {

// A function F of one coordinate and its first three derivatives. F gives the normal velocity and
// F' the tangential, so F = 0 on every wall and slip face, F' = 0 as well on a wall at rest, and
// F'' = 0 on a slip face.
std::array<const char*, 4> profile_between(Boundaries boundaries) {
  switch (boundaries) {
    case Boundaries::periodic:
      return {"sin(2*pi*{0} + 1)/(2*pi)", "cos(2*pi*{0} + 1)", "-2*pi*sin(2*pi*{0} + 1)",
              "-4*pi^2*cos(2*pi*{0} + 1)"};
    case Boundaries::walls:
      return {"sin(pi*{0})^2/pi", "sin(2*pi*{0})", "2*pi*cos(2*pi*{0})", "-4*pi^2*sin(2*pi*{0})"};
    case Boundaries::moving_walls:
      return {"{0}*(2 - {0} - {0}^2)/3", "(2 - 2*{0})/3 - {0}^2", "-2/3 - 2*{0}", "-2"};
    case Boundaries::slip:
      return {"sin(pi*{0})/pi", "cos(pi*{0})", "-pi*sin(pi*{0})", "-pi^2*cos(pi*{0})"};
    case Boundaries::wall_and_slip:
      return {"{0}^2*(3 - 5*{0} + 2*{0}^2)", "{0}*(6 - 15*{0} + 8*{0}^2)", "6 - 30*{0} + 24*{0}^2",
              "48*{0} - 30"};
    default:
      throw std::logic_error("there is no manufactured flow between these boundaries");
  }
}

// u_i = c_i F_i(x_i) times F_j'(x_j) for the other axes j, differentiated `order` times along
// `along`. Its divergence is (sum of c) F_x' F_y' F_z', and the c sum to zero.
std::string manufactured_velocity(const std::vector<BoxAxis>& axes, int component, int along = 0,
                                  int order = 0) {
  const std::array c = axes.size() == 2 ? std::array{2, -2, 0} : std::array{1, 2, -3};
  std::string text = std::to_string(c[component]);
  for (int axis = 0; std::cmp_less(axis, axes.size()); ++axis) {
    const int derivative = (axis == component ? 0 : 1) + (axis == along ? order : 0);
    const char* profile = profile_between(axes[axis].boundaries)[derivative];
    text += fmt::format("*({})", fmt::format(fmt::runtime(profile), axis_names[axis]));
  }
  return fmt::format("({})", text);
}

Expression field_expression(const std::string& text) {
  return input::parse_expression(text, {},
                                 {{"x", position_variable},
                                  {"y", position_variable + 1},
                                  {"z", position_variable + 2},
                                  {"t", time_variable}});
}

// Weighted sums, for a root mean square.
struct Moments {
  double volume = 0;
  double sum = 0;
  double squares = 0;

  [[nodiscard]] double mean_square() const { return squares / volume; }
  [[nodiscard]] double variance() const { return mean_square() - std::pow(sum / volume, 2); }
};

// Along an axis where the field is one longer than the mesh, its values are on the faces.
Moments error_moments(const Field& field, const Mesh& mesh, const Expression& exact, double time) {
  Moments moments;
  for (std::size_t n = 0; n < field.values.size(); ++n) {
    const std::array index = field.index(n);
    Variables variables{};
    variables[time_variable] = time;
    double volume = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double>& faces = mesh.faces[axis];
      const int i = index[axis];
      const double next = faces[std::min(i + 1, mesh.cells(axis))];
      const bool on_faces = field.info.shape[axis] > mesh.cells(axis);
      variables[position_variable + axis] = on_faces ? faces[i] : (faces[i] + next) / 2;
      volume *= on_faces ? (next - faces[std::max(i - 1, 0)]) / 2 : next - faces[i];
    }
    const double error = field.values[n] - exact(variables);
    moments.volume += volume;
    moments.sum += volume * error;
    moments.squares += volume * error * error;
  }
  return moments;
}

}  // namespace

ExactFlow decaying_vortices(const std::vector<BoxAxis>& axes) {
  constexpr double viscosity = 0.02;
  const auto at_time = [&](const char* t) {
    // A whole wave fits a periodic axis, along which the stream runs; half a wave fits the others.
    std::array<std::string, 2> k;
    std::array<std::string, 2> phase;
    std::array<double, 2> stream{};
    for (const int axis : {0, 1}) {
      const bool periodic = axes[axis].boundaries == Boundaries::periodic;
      k[axis] = periodic ? "(2*pi)" : "pi";
      stream[axis] = periodic ? 0.5 - 0.8 * axis : 0;
      phase[axis] = fmt::format("{}*({} - ({})*{})", k[axis], axis_names[axis], stream[axis], t);
    }
    const auto decay = fmt::format("exp(-{}*({}^2 + {}^2)*{})", viscosity, k[0], k[1], t);
    const auto ratio = fmt::format("({}/{})", k[0], k[1]);
    const auto& [a, b] = phase;
    return ExactFlow{
        .box = {.axes = axes, .viscosity = viscosity},
        .velocity = {fmt::format("{} + {}*sin({})*cos({})", stream[0], decay, a, b),
                     fmt::format("{} - {}*{}*cos({})*sin({})", stream[1], ratio, decay, a, b), "0"},
        .pressure = fmt::format("{}^2*(cos(2*{}) + {}^2*cos(2*{}))/4", decay, a, ratio, b),
        .duration = 0.25};
  };
  ExactFlow exact = at_time("t");
  exact.box.initial = at_time("0").velocity;
  exact.box.wall_velocity = exact.velocity;
  return exact;
}

ExactFlow manufactured_flow(const std::vector<BoxAxis>& axes) {
  const int dimensions = static_cast<int>(axes.size());
  // The pressure is one oblique wave, which has a gradient across every wall.
  const auto wavenumber = [&](int axis) {
    return axes[axis].boundaries == Boundaries::periodic ? "2*pi" : "3";
  };
  std::string phase = "1";
  for (int i = 0; i < dimensions; ++i)
    phase += fmt::format(" + {}*{}", wavenumber(i), axis_names[i]);
  ExactFlow exact{.box = {.axes = axes, .viscosity = 0.05},
                  .velocity = {"0", "0", "0"},
                  .pressure = fmt::format("sin({})/4", phase),
                  .duration = 0.1};
  for (int i = 0; i < dimensions; ++i) {
    // f_i = dp/dx_i + sum over j of (u_j du_i/dx_j - viscosity d2u_i/dx_j2)
    std::string force = fmt::format("{}*cos({})/4", wavenumber(i), phase);
    for (int j = 0; j < dimensions; ++j) {
      force += fmt::format(" + {}*{} - {}*{}", manufactured_velocity(axes, j),
                           manufactured_velocity(axes, i, j, 1), exact.box.viscosity,
                           manufactured_velocity(axes, i, j, 2));
    }
    exact.velocity[i] = manufactured_velocity(axes, i);
    exact.box.acceleration[i] = force;
  }
  exact.box.initial = exact.velocity;
  exact.box.wall_velocity = exact.velocity;
  return exact;
}

FlowMeasure measure_error(ExactFlow exact, Device& device, int refinement) {
  for (BoxAxis& axis : exact.box.axes) axis.cells *= refinement;
  const Case setup = exact.box.to_case();
  const auto simulation = make_simulation(setup, device);
  simulation->start();
  simulation->advance(std::numeric_limits<std::int64_t>::max(), exact.duration);

  const auto moments = [&](const Field& field, const std::string& solution) {
    return error_moments(field, setup.mesh, field_expression(solution), exact.duration);
  };
  const std::vector<Field> velocity = read_fields(*simulation, Quantity::face_velocity);
  double velocity_squared = 0;
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    velocity_squared += moments(velocity[axis], exact.velocity[axis]).mean_square();
  }
  const Field pressure = read_fields(*simulation, Quantity::pressure).front();
  return {std::sqrt(velocity_squared), std::sqrt(moments(pressure, exact.pressure).variance())};
}

Convergence measure_convergence(const ExactFlow& exact, Device& device) {
  const FlowMeasure coarse = measure_error(exact, device);
  const FlowMeasure fine = measure_error(exact, device, 2);
  return {.error = fine,
          .order = {std::log2(coarse.velocity / fine.velocity),
                    std::log2(coarse.pressure / fine.pressure)}};
}

}  // namespace squall

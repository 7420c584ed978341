#include "solver/parallel/traffic.hpp"

#include <algorithm>
#include <ranges>

#include "solver/case/metrics.hpp"
#include "solver/physics/diffusion_plan.hpp"
#include "solver/pressure/plane_transforms.hpp"
#include "solver/time/runge_kutta.hpp"

namespace squall {

Traffic traffic_per_step(const Case& setup, int ranks) {
  if (ranks == 1) return {};
  const Axes axes(setup);
  const Slab slab(axes, 0, ranks);
  const Layout layout = setup.precision == Precision::float32 ? slab_layout<float>(axes, slab)
                                                              : slab_layout<double>(axes, slab);
  const auto value = static_cast<double>(size_of(setup.precision));
  const double ghost_plane = value * layout.strides.plane;
  const double plane_of_modes = value * PlaneShapes(axes).modes.plane;

  // Of one stage, as in Domain, Scalars and PartitionedTridiagonal. Velocity planes are hidden, a
  // message each.
  const int dimensions = setup.mesh.dimensions;
  const int scalars = static_cast<int>(setup.scalars.size());
  const int hidden = 2 * dimensions - 1;
  // Levelling several outflows takes a gather, and sends those planes again.
  const bool levels = std::ranges::count(setup.boundary | std::views::join, BoundaryKind::outflow,
                                         &Boundary::kind) > 1;
  const int velocity_planes = levels ? 2 * hidden : hidden;
  // Awaited are the upper face, three planes of the potential and both sides of each scalar.
  const int ghost_planes = velocity_planes + 4 + 2 * ghost_width * scalars;
  const int ghost_messages = velocity_planes + 3 + 2 * scalars;
  // A line solve sends two values a column and gets two back; diffusion sends three more first.
  double to_all = 4 * plane_of_modes;
  int rounds_to_all = 2;
  if (plan_diffusion(setup).is_implicit[axes.user[slab_axis]]) {
    to_all += 7 * (dimensions + scalars) * value * axes.cells[0] * axes.cells[1];
    rounds_to_all += 3 * (1 + scalars);
  }
  const bool holds_bulk = std::ranges::any_of(setup.forcing.bulk_velocity,
                                              [](const auto& held) { return held.has_value(); });
  const bool has_open_faces = std::ranges::any_of(
      setup.boundary | std::views::join, [](const Boundary& face) { return is_open(face.kind); });

  // Once a step: both sides of the eddy viscosity, the walls' drag and the rates that set the step.
  const int eddy_planes = setup.has_eddy_viscosity() ? 2 : 0;
  const int gathers = setup.turbulence.model == SubgridModel::smagorinsky ? 2 : 1;
  return {.bytes = (stages * ghost_planes + eddy_planes) * ghost_plane +
                   stages * to_all * (ranks - 1) / ranks,
          .hidden_bytes = stages * hidden * ghost_plane,
          .messages =
              stages * (ghost_messages + std::int64_t{rounds_to_all} * (ranks - 1)) + eddy_planes,
          .gathers = gathers + (holds_bulk ? stages : 0) + (has_open_faces ? stages : 0) +
                     (levels ? stages : 0)};
}

double modelled_efficiency(const Case& setup, int ranks, Route route) {
  constexpr double ns_per_byte_of_state = 0.17 / sizeof(double);  // of one field, in a step
  constexpr double link_bytes_per_ns = 25;
  constexpr double host_bytes_per_ns = 50;
  constexpr double ns_per_message = 2e3;
  constexpr double ns_per_gather = 30e3;

  const Axes axes(setup);
  const double ns_per_plane = ns_per_byte_of_state * static_cast<double>(size_of(setup.precision)) *
                              axes.cells[0] * axes.cells[1];
  const Traffic traffic = traffic_per_step(setup, ranks);
  const double staging = route == Route::direct ? 0 : 2 * traffic.bytes / host_bytes_per_ns;
  const double waiting = staging + (traffic.bytes - traffic.hidden_bytes) / link_bytes_per_ns +
                         static_cast<double>(traffic.messages) * ns_per_message +
                         traffic.gathers * ns_per_gather;
  const double computing = ns_per_plane * Slab(axes, 0, ranks).planes;
  // Hidden planes have only the forward transforms, a sixth of the work, to hide behind.
  const double overhang = std::max(0.0, traffic.hidden_bytes / link_bytes_per_ns - computing / 6);
  return ns_per_plane * axes.cells[slab_axis] / ranks / (computing + waiting + overhang);
}

}  // namespace squall

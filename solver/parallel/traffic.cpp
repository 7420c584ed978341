#include "solver/parallel/traffic.hpp"

#include <algorithm>

#include "solver/feature.hpp"

namespace squall {

Traffic traffic_per_step(const Case& setup, int ranks) {
  return ranks == 1 ? Traffic{} : costs_of({setup, 0, ranks, true}).traffic;
}

double modelled_efficiency(const Case& setup, int ranks, Route route) {
  // Of one field, in a step.
  const double ns_per_byte_of_state =
      0.17 / 3 * Subdomain(setup, 0, 1, true).stages() / sizeof(double);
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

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
  const double link_bytes_per_ns = route == Route::nvlink ? 300 : 25;
  constexpr double host_bytes_per_ns = 50;
  constexpr double ns_per_message = 2e3;
  constexpr double ns_per_gather = 30e3;
  // As timed on a rank that is its own neighbour: the lines' second pass, and the separate ends.
  constexpr double share_of_second_pass = 0.06;
  constexpr double planes_for_ends = 3;

  const Axes axes(setup);
  const double ns_per_plane = ns_per_byte_of_state * static_cast<double>(size_of(setup.precision)) *
                              axes.cells[0] * axes.cells[1];
  const double plain = ns_per_plane * Slab(axes, 0, ranks).planes;
  const Traffic traffic = traffic_per_step(setup, ranks);
  const double of_split = share_of_second_pass * plain + planes_for_ends * ns_per_plane;
  double time = plain + (ranks > 1 ? of_split : 0) + traffic.bytes / link_bytes_per_ns +
                static_cast<double>(traffic.messages) * ns_per_message +
                traffic.gathers * ns_per_gather;
  for (const auto& [bytes, share] : traffic.overlaps)
    time -= std::min(bytes / link_bytes_per_ns, share * plain);
  if (route == Route::through_host) time += 2 * traffic.bytes / host_bytes_per_ns;
  return ns_per_plane * axes.cells[slab_axis] / ranks / time;
}

}  // namespace squall

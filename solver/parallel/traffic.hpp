// What ranks send one another, and a model of what that costs on GPUs. docs/parallel.md derives it.
#pragma once

#include <cstdint>

#include "solver/case/case.hpp"

namespace squall {

// What a rank with two neighbours sends to other ranks in one step. It receives as much.
struct Traffic {
  double bytes = 0;
  double hidden_bytes = 0;  // the part that travels while the rank computes
  std::int64_t messages = 0;
  int gathers = 0;  // of a few numbers from every rank

  void operator+=(const Traffic& more) {
    bytes += more.bytes;
    hidden_bytes += more.hidden_bytes;
    messages += more.messages;
    gathers += more.gathers;
  }
};

Traffic traffic_per_step(const Case& setup, int ranks);

// How a message gets from a GPU to MPI.
enum class Route : std::uint8_t { through_host, direct };

// Of H100s joined by links of 25 GB/s: the time of one GPU, divided by that of all together.
double modelled_efficiency(const Case& setup, int ranks, Route route);

}  // namespace squall

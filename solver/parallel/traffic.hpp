// What ranks send one another, and a model of what that costs on GPUs. docs/parallel.md derives it.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

// The shares of a plain step's time, on an H100, behind which messages can travel.
inline constexpr double share_of_stage_kernel = 0.53;
inline constexpr double share_of_transform = 0.14;  // in one direction
inline constexpr double share_of_lines = 0.17;

// What a rank with two neighbours sends to other ranks in one step. It receives as much.
struct Traffic {
  // Some of the bytes, which travel while the rank computes a share of the step.
  struct Overlap {
    double bytes = 0;
    double share = 0;
  };

  double bytes = 0;
  std::int64_t messages = 0;
  int gathers = 0;                  // of a few numbers from every rank
  std::vector<Overlap> overlaps{};  // NOLINT(readability-redundant-member-init)

  void operator+=(const Traffic& more) {
    bytes += more.bytes;
    messages += more.messages;
    gathers += more.gathers;
    overlaps.insert(overlaps.end(), more.overlaps.begin(), more.overlaps.end());
  }
};

Traffic traffic_per_step(const Case& setup, int ranks);

// How a message gets from one GPU to another. The first two take a network of 25 GB/s.
enum class Route : std::uint8_t { through_host, network, nvlink };

// Of H100s: the time of one GPU, divided by that of all together.
double modelled_efficiency(const Case& setup, int ranks, Route route);

}  // namespace squall

// The meaning of --device.
#pragma once

#include <memory>
#include <string>

#include "kernels/core/device.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

struct ChosenDevice {
  std::unique_ptr<Device> device;
  // The device's name and, if `auto` found no GPU, why. For several ranks, a further line for each.
  std::string description;
};

// `choice` is auto, gpu, gpu:N or cpu. A job that was given a GPU never falls back to the CPU.
// Unless N is given, the ranks of a node take the GPUs that they see in turn.
ChosenDevice open_device(const std::string& choice, Ranks& ranks = alone());

}  // namespace squall

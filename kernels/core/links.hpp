// Messages from GPU to GPU, which NCCL carries in the order of each device's work. The host waits
// for none of them, so they can be part of a recorded step.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "kernels/core/device.hpp"

namespace squall {

// Messages between two ranks are matched in the order in which each side lists them.
struct Message {
  int peer = 0;
  std::span<std::byte> data;
};

// Transfers are numbered by the caller. They travel one after another, beside the device's own
// work. Each begins once the work that was queued before it is done.
class Links {
 public:
  // What the ranks of one job know each other by.
  using Key = std::array<std::byte, 128>;

  Links() = default;
  Links(const Links&) = delete;
  Links& operator=(const Links&) = delete;
  virtual ~Links() = default;

  virtual void start(Device& device, std::uint64_t number, std::span<const Message> sends,
                     std::span<const Message> receives) = 0;
  // `all` receives each rank's bytes, in the order of the ranks.
  virtual void start_gather(Device& device, std::uint64_t number, std::span<const std::byte> mine,
                            std::byte* all) = 0;
  // Work that is queued after this follows that transfer, and all earlier ones.
  virtual void finish(Device& device, std::uint64_t number) = 0;
};

// Whether this build has NCCL. Without it, the other two throw.
bool has_links();
Links::Key make_link_key();
// For the calling thread's GPU. All ranks must call this, and no two may have the same GPU.
std::unique_ptr<Links> open_links(const Links::Key& key, int rank, int ranks);

}  // namespace squall

// Exchanges device memory among ranks: over the links between their GPUs, or else through MPI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/core/launcher.hpp"
#include "kernels/parallel/merge_ranks.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

struct Exchange {
  std::vector<Message> sends;
  std::vector<Message> receives;

  template <class T>
  void send(int peer, T* data, std::size_t count) {
    sends.push_back({peer, std::as_writable_bytes(std::span(data, count))});
  }
  template <class T>
  void receive(int peer, T* data, std::size_t count) {
    receives.push_back({peer, std::as_writable_bytes(std::span(data, count))});
  }
};

class Communicator {
 public:
  Communicator(Ranks& ranks, Device& device, const Launcher& launcher);

  [[nodiscard]] Ranks& ranks() const { return ranks_; }
  [[nodiscard]] bool is_alone() const { return !ranks_.splits_mesh(); }
  // Whether the host waits for messages, which a recorded step cannot.
  [[nodiscard]] bool waits() const { return !is_alone() && links_ == nullptr; }

  // Starts an exchange once the work queued so far has written its data, and returns its number.
  std::uint64_t start_exchange(Exchange exchange);
  // Work queued after this sees what that exchange and all earlier ones have received.
  void finish_exchange(std::uint64_t number);
  void finish_exchanges() { finish_exchange(started_); }

  // Replaces an accumulator on the device by the merge of all ranks' accumulators. Its type must be
  // listed in kernels/parallel/kernels.cpp.
  template <class T>
  void all_reduce(T* value) {
    static_assert(sizeof(T) <= most_gathered_bytes);
    if (is_alone()) return;
    if (links_ == nullptr) return device_.upload(value, ranks_.merged(device_.download(value)));
    links_->start_gather(device_, ++started_, std::as_bytes(std::span(value, 1)), gathered_.get());
    finish_exchanges();
    launcher_.for_each(single_cell, MergeRanks<T>{reinterpret_cast<const T*>(gathered_.get()),
                                                  ranks_.size(), value});
  }
  // Replaces `all`, on the device, by its sum over the ranks, with the same bits on each. This rank
  // contributes only `own`, a part of `all`.
  void sum(std::span<double> all, std::span<const double> own);

 private:
  static constexpr std::size_t most_gathered_bytes = 256;

  void start_through_mpi(Exchange exchange);

  Ranks& ranks_;
  Device& device_;
  const Launcher& launcher_;
  Links* links_;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  Memory gathered_;
  // MPI has one exchange in flight at a time. A GPU's passes through pinned memory.
  Exchange posted_;
  Exchange on_host_;  // the same messages in `staging_`
  Memory staging_;
  std::size_t staging_bytes_ = 0;
};

}  // namespace squall

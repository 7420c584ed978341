// The processes that share one case.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "kernels/core/links.hpp"

namespace squall {

// Every rank makes the same calls in the same order, from one thread at a time.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  // Whether slabs send one another their halos.
  [[nodiscard]] virtual bool splits_mesh() const { return size() > 1; }

  // `all` receives each rank's bytes, in the order of the ranks.
  virtual void gather_all(std::span<const std::byte> mine, std::span<std::byte> all) = 0;
  // Starts the messages without waiting. Leave their memory alone until finish() returns.
  virtual void start(std::span<const Message> sends, std::span<const Message> receives) = 0;
  virtual void finish() = 0;

  // Throws, on every rank, the error of the first rank that has one.
  virtual void agree(const std::exception_ptr& mine) = 0;
  // Handles an error of this rank while the others may be waiting for it elsewhere. The error is
  // rethrown if it came from agree(), or if it is an InputError or Diverged and all ranks call
  // fail() within a few seconds. Otherwise it is printed, and the job aborts with its exit code.
  [[noreturn]] virtual void fail(const std::exception_ptr& mine) = 0;
  // The same ranks, for a second thread to use concurrently. Its waits sleep rather than spin.
  [[nodiscard]] virtual Ranks& background() = 0;

  // Joins the GPUs that the ranks have opened. If that fails, all ranks return the reason.
  std::optional<std::string> link_gpus();
  // Null unless they are joined.
  [[nodiscard]] Links* links() const { return links_.get(); }

  // Rank 0 is the leader: it prints for all, and does what only one rank may do.
  [[nodiscard]] bool leads() const { return rank() == 0; }

  // Does `action`, which must not wait for other ranks. If it throws on any rank, it throws on all.
  template <class Action>
  void together(const Action& action) {
    std::exception_ptr error;
    try {
      action();
    } catch (...) {
      error = std::current_exception();
    }
    agree(error);
  }

  // Like together(), but only the leader does `action`.
  template <class Action>
  void by_leader(const Action& action) {
    together([&] {
      if (leads()) action();
    });
  }

  // Does `action`, which may wait for other ranks. What it throws passes through fail().
  template <class Action>
  auto guarded(const Action& action) {
    try {
      return action();
    } catch (...) {
      fail(std::current_exception());
      throw;  // for compilers that do not trust a virtual function never to return
    }
  }

  // Every rank's value.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  std::vector<T> gather(const T& mine) {
    std::vector<T> all(size(), mine);
    gather_all(std::as_bytes(std::span(&mine, 1)), std::as_writable_bytes(std::span(all)));
    return all;
  }

  std::vector<std::string> gather(std::string mine);

  template <class T>
  T from_leader(const T& mine) {
    return gather(mine).front();
  }

  template <class T>
  T sum(const T& mine) {
    const std::vector<T> all = gather(mine);
    return std::accumulate(all.begin(), all.end(), T{});
  }

  template <class T>
  T largest(const T& mine) {
    return std::ranges::max(gather(mine));
  }

  // All ranks' values, merged in the order of the ranks, so that each gets the same bits.
  template <class T>
  T merged(const T& mine) {
    T total{};
    for (const T& part : gather(mine)) total.merge(part);
    return total;
  }

 private:
  std::unique_ptr<Links> links_;
};

// One process by itself. It has no state, so any number of threads may share it.
Ranks& alone();
// One process that sends itself all that a rank would, to test and time that on a single device.
std::unique_ptr<Ranks> own_neighbour();

}  // namespace squall

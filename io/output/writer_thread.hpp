// The thread that writes results, and the pinned host memory that carries arrays to it.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/core/device.hpp"

namespace squall {

// A thread that does jobs one by one, in the order given. Once a job has thrown, no other is done.
// Jobs that still wait when the queue is destroyed are dropped.
class JobQueue {
 public:
  JobQueue();

  // Waits only if thousands of jobs are ahead.
  void post(std::function<void()> job);
  // Waits for all jobs, and throws what one of them threw.
  void drain();
  [[nodiscard]] bool has_failed() const;

 private:
  void work(const std::stop_token& stop);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::function<void()>> jobs_;  // the first may be under way
  std::exception_ptr error_;
  std::jthread thread_;
};

// Pinning takes a second for 4 GB, so a thread of the pool's own allocates the blocks ahead of use.
class BufferPool {
 public:
  // Goes back to the pool with its last copy, which must not outlive the pool.
  using Block = std::shared_ptr<std::byte>;

  BufferPool(const Device& device, std::size_t block_bytes, std::size_t blocks);

  [[nodiscard]] std::size_t block_bytes() const { return block_bytes_; }
  // Waits for a free block. The pool makes do with fewer blocks if memory runs out, and throws only
  // if it has none.
  Block take();

 private:
  void allocate(const Device& device, std::size_t blocks, const std::stop_token& stop);
  void give_back(std::byte* block);

  std::size_t block_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::byte*> free_;
  std::exception_ptr error_;
  std::vector<Memory> owned_;  // only the allocator's thread touches it
  std::jthread allocator_;
};

}  // namespace squall

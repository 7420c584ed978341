// Pinned host memory that carries arrays from the device to the thread that writes them.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/core/device.hpp"

namespace squall {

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
  std::vector<Memory> owned_;  // the allocator's alone, until it ends
  std::jthread allocator_;
};

}  // namespace squall

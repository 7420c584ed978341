#include "io/output/writer_thread.hpp"

#include <utility>

namespace squall {

JobQueue::JobQueue() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

void JobQueue::post(std::function<void()> job) {
  constexpr std::size_t capacity = 4096;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.size() < capacity; });
  if (error_) return;
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void JobQueue::drain() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.empty(); });
  if (error_) std::rethrow_exception(error_);
}

bool JobQueue::has_failed() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<bool>(error_);
}

void JobQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    std::function<void()> job = std::exchange(jobs_.front(), nullptr);
    std::exception_ptr error;
    lock.unlock();
    try {
      job();
    } catch (...) {
      error = std::current_exception();
    }
    job = nullptr;
    lock.lock();
    jobs_.pop_front();
    if (error) {
      error_ = error;
      jobs_.clear();
    }
    changed_.notify_all();
  }
}

BufferPool::BufferPool(const Device& device, std::size_t block_bytes, std::size_t blocks)
    : block_bytes_(block_bytes), allocator_([this, &device, blocks](const std::stop_token& stop) {
        allocate(device, blocks, stop);
      }) {}

BufferPool::Block BufferPool::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !free_.empty() || error_; });
  if (error_) std::rethrow_exception(error_);
  std::byte* block = free_.back();
  free_.pop_back();
  lock.unlock();
  return {block, [this](std::byte* used) { give_back(used); }};
}

void BufferPool::allocate(const Device& device, std::size_t blocks, const std::stop_token& stop) {
  try {
    while (owned_.size() < blocks && !stop.stop_requested()) {
      give_back(owned_.emplace_back(device.allocate_host(block_bytes_)).get());
    }
  } catch (const std::exception&) {
    const std::scoped_lock lock(mutex_);
    if (owned_.empty()) error_ = std::current_exception();
    changed_.notify_all();
  }
}

void BufferPool::give_back(std::byte* block) {
  const std::scoped_lock lock(mutex_);
  free_.push_back(block);
  changed_.notify_all();
}

}  // namespace squall

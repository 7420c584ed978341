// A place to compute: the CPU's cores, or one stream of work on a GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace squall {

// Owns memory, and knows how to give it back. Device memory must not outlive its Device.
using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

// Work is done in the order given; on a GPU it is only queued. One thread at a time may use a
// Device. Several Devices on one GPU run side by side.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  // The model, such as "NVIDIA H100 80GB HBM3" or "CPU, 16 threads".
  [[nodiscard]] virtual std::string name() const = 0;
  // Bytes that can still be allocated. On the CPU this heeds the limits of the job.
  [[nodiscard]] virtual std::size_t free_memory() const = 0;

  // Says whether other Devices will work on the same card at the same time. If so, simulations that
  // are made after it favour the card's throughput over their own speed, and give the same bits.
  virtual void set_shares_device(bool /*shares_device*/) {}

  // Zeroed memory on the device.
  [[nodiscard]] virtual Memory allocate(std::size_t bytes) = 0;
  // Host memory that the device copies to at full speed (pinned). Any thread may call this.
  [[nodiscard]] virtual Memory allocate_host(std::size_t bytes) const = 0;

  // Queues a copy; either end may be on the host.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  // Returns when all queued work is done.
  virtual void wait() = 0;

  template <class T>
  T download(const T* from) {
    T value;
    copy(&value, from, sizeof value);
    wait();
    return value;
  }
  template <class T>
  void upload(T* to, const T& value) {
    copy(to, &value, sizeof value);
    wait();
  }

  // Returns a function that queues again what `work` queues, at less cost. `work` must not wait.
  [[nodiscard]] virtual std::function<void()> record(std::function<void()> work) = 0;
};

// Uses the OpenMP threads of whichever thread calls it.
std::unique_ptr<Device> open_cpu();

struct GpuCensus {
  int count = 0;
  std::string why_none;  // such as "this build has no CUDA", or the driver's own words
};
GpuCensus find_gpus();
std::unique_ptr<Device> open_gpu(int index);

}  // namespace squall

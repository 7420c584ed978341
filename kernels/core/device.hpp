// A place to compute: the CPU's cores, or one stream of work on a GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace squall {

// An owning pointer with its deleter. Device memory must not outlive its Device.
using Memory = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

// Work is done in the order given; on a GPU it is only queued. One thread at a time may use a
// Device. Several Devices on one GPU run concurrently.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual bool is_gpu() const = 0;
  // The model, such as "NVIDIA H100 80GB HBM3" or "CPU, 16 threads".
  [[nodiscard]] virtual std::string name() const = 0;
  // Bytes that can still be allocated. On the CPU, the job's memory limit counts too.
  [[nodiscard]] virtual std::size_t free_memory() const = 0;
  // The peak rate of arithmetic in single precision over that in double.
  [[nodiscard]] virtual int single_to_double_rate() const { return 2; }

  // Declares that concurrent cases share this GPU. Simulations created afterwards then favour the
  // GPU's throughput over their own speed; their results are the same bit for bit.
  virtual void set_shares_device(bool /*shares_device*/) {}

  // Zeroed memory on the device.
  [[nodiscard]] virtual Memory allocate(std::size_t bytes) = 0;
  // Page-locked host memory, which the device copies to at full speed. Any thread may call this.
  [[nodiscard]] virtual Memory allocate_host(std::size_t bytes) const = 0;

  // Queues a copy; either pointer may be on the host.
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

  // Returns a cheap replay of what `work` queues: a CUDA graph on a GPU. `work` must not wait.
  [[nodiscard]] virtual std::function<void()> record(std::function<void()> work) = 0;
  // Does `body` as long as the flag, which is on the device, is not 0. That waits for the device,
  // unless it is part of work that is being recorded.
  virtual void repeat_while(const int* flag, const std::function<void()>& body) {
    while (download(flag) != 0) body();
  }
  // Whether work that is recorded may call repeat_while().
  [[nodiscard]] virtual bool records_loops() const { return true; }
};

// The CPU device uses the OpenMP threads of whichever thread calls it.
std::unique_ptr<Device> open_cpu();

struct GpuCensus {
  int count = 0;
  std::string why_none;  // such as "this build has no CUDA", or the driver's own words
};
GpuCensus find_gpus();
std::unique_ptr<Device> open_gpu(int index);

}  // namespace squall

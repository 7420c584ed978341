#include "kernels/core/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

#include "kernels/gpu/loop.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall {
namespace gpu {
namespace {

constexpr int oldest_architecture = 75;
constexpr std::size_t mailbox_bytes = 4096;

bool is_pageable(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "to copy");
  return attributes.type == cudaMemoryTypeUnregistered;
}

// A Gpu must be used by the thread that opened it, since cudaSetDevice() acts on one thread.
class Gpu final : public Device {
 public:
  explicit Gpu(int index) : index_(index) {
    check(cudaSetDevice(index), "to open the GPU");
    // A waiting thread spins, for low latency, but yields to threads with work to do.
    check(cudaSetDeviceFlags(cudaDeviceScheduleYield), "to open the GPU");
    check(cudaGetDeviceProperties(&card_, index), "to query the GPU");
    if (10 * card_.major + card_.minor < oldest_architecture) {
      throw std::runtime_error(std::string(card_.name) + " is older than compute capability 7.5");
    }
    // For tests: pretend to have so few multiprocessors that a small mesh counts as large.
    if (const char* count = std::getenv("SQUALL_TEST_MULTIPROCESSORS")) {
      card_.multiProcessorCount = static_cast<int>(std::max(1L, std::strtol(count, nullptr, 10)));
    }
    // Or as little shared memory as an older card.
    if (const char* bytes = std::getenv("SQUALL_TEST_SHARED_BYTES")) {
      card_.sharedMemPerBlockOptin = std::strtoul(bytes, nullptr, 10);
    }
    int driver = 0;
    check(cudaDriverGetVersion(&driver), "to query the driver");
    // Or an older driver. That also lets a profiler see the kernels of a step with a loop.
    if (const char* version = std::getenv("SQUALL_TEST_DRIVER_VERSION")) {
      driver = static_cast<int>(std::strtol(version, nullptr, 10));
    }
    records_early_starts_ = std::min(driver, CUDART_VERSION) >= 12030;  // if within a graph
    records_loops_ = std::min(driver, CUDART_VERSION) >= loops_since;
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "to create a stream");
    stream_.reset(stream);
    mailbox_ = allocate_host(mailbox_bytes);
  }

  [[nodiscard]] Queue queue() const {
    // A kernel that starts early and waits would take multiprocessors from concurrent cases.
    return {{card_.multiProcessorCount, static_cast<int>(card_.sharedMemPerBlockOptin)},
            stream_.get(),
            shares_device_,
            records_early_starts_ && !shares_device_};
  }
  void set_shares_device(bool shares_device) override { shares_device_ = shares_device; }

  [[nodiscard]] bool is_gpu() const override { return true; }
  [[nodiscard]] std::string name() const override { return card_.name; }

  [[nodiscard]] std::size_t free_memory() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "to query the GPU's memory");
    return free;
  }

  [[nodiscard]] int single_to_double_rate() const override {
    int ratio = 0;
    check(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio, index_),
          "to query the GPU");
    return ratio;
  }

  [[nodiscard]] Memory allocate(std::size_t bytes) override {
    void* block = nullptr;
    check(cudaMalloc(&block, std::max<std::size_t>(bytes, 1)), "to allocate GPU memory");
    Memory memory(static_cast<std::byte*>(block), cudaFree);
    check(cudaMemsetAsync(block, 0, bytes, stream_.get()), "to clear GPU memory");
    return memory;
  }

  [[nodiscard]] Memory allocate_host(std::size_t bytes) const override {
    void* block = nullptr;
    check(cudaSetDevice(index_), "to open the GPU");  // for the calling thread
    check(cudaMallocHost(&block, std::max<std::size_t>(bytes, 1)), "to allocate pinned memory");
    return {static_cast<std::byte*>(block), cudaFreeHost};
  }

  // A copy to pageable memory waits for the stream inside the driver, where it can block the
  // threads of other streams. So small, frequent copies go through a pinned buffer, the mailbox.
  void copy(void* to, const void* from, std::size_t bytes) override {
    const bool by_mailbox = bytes > 0 && bytes <= mailbox_bytes && is_pageable(to);
    void* target = by_mailbox ? mailbox_.get() : to;
    check(cudaMemcpyAsync(target, from, bytes, cudaMemcpyDefault, stream_.get()), "to copy");
    if (!by_mailbox) return;
    wait();
    std::memcpy(to, target, bytes);
  }

  void wait() override { queue().wait(); }

  [[nodiscard]] std::function<void()> record(std::function<void()> work) override {
    const auto held = lock_recording();
    cudaStream_t stream = stream_.get();
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "to record a step");
    cudaGraph_t captured = nullptr;
    try {
      work();
    } catch (...) {
      if (cudaStreamEndCapture(stream, &captured) == cudaSuccess) cudaGraphDestroy(captured);
      throw;
    }
    check(cudaStreamEndCapture(stream, &captured), "to record a step");
    const Owner<cudaGraph_t, cudaGraphDestroy> graph(captured);
    cudaGraphExec_t instance = nullptr;
    check(cudaGraphInstantiate(&instance, graph.get(), cudaGraphInstantiateFlagUseNodePriority),
          "to record a step");
    return [stream, owned = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy)] {
      check(cudaGraphLaunch(owned.get(), stream), "to launch a step");
    };
  }

  void repeat_while(const int* flag, const std::function<void()>& body) override {
    cudaStreamCaptureStatus status{};
    check(cudaStreamIsCapturing(stream_.get(), &status), "to record a loop");
    if (status == cudaStreamCaptureStatusNone) {
      Device::repeat_while(flag, body);
    } else {
      record_loop(stream_.get(), flag, body);
    }
  }
  [[nodiscard]] bool records_loops() const override { return records_loops_; }

 private:
  int index_;
  bool shares_device_ = false;
  bool records_early_starts_ = false;
  bool records_loops_ = false;
  cudaDeviceProp card_{};
  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  Memory mailbox_;
};

}  // namespace

Queue queue_of(const Device& device) { return dynamic_cast<const Gpu&>(device).queue(); }

std::unique_lock<std::mutex> lock_recording() {
  static std::mutex recording;
  return std::unique_lock(recording);
}

}  // namespace gpu

GpuCensus find_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return {.count = count, .why_none = ""};
  int driver = 0;
  const bool no_driver = cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0;
  return {.count = 0,
          .why_none = no_driver ? "no NVIDIA driver is installed" : cudaGetErrorString(status)};
}

std::unique_ptr<Device> open_gpu(int index) { return std::make_unique<gpu::Gpu>(index); }

}  // namespace squall

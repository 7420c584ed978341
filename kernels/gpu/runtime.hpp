// Checked calls and owned handles of the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "kernels/core/device.hpp"
#include "kernels/core/index.hpp"
#include "kernels/gpu/card.hpp"

namespace squall::gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears the error, or the next launch would report it again
  throw std::runtime_error(std::string("CUDA failed ") + doing + ": " + cudaGetErrorString(status));
}

// The owner of a handle that is a pointer.
template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>,
                              std::integral_constant<decltype(Destroy), Destroy>>;

// Where a GPU Device's work goes, and the limits of its card.
struct Queue : Card {
  cudaStream_t stream;
  bool shares_device;  // whether concurrent cases run on the same GPU
  bool starts_early;   // whether a kernel may start while the previous one still runs

  void wait() const { check(cudaStreamSynchronize(stream), "while running kernels"); }

  // The multiprocessors that a kernel should aim to fill. Among concurrent cases that is only a
  // share of the GPU, since a few long blocks waste less than many short ones.
  [[nodiscard]] int own_multiprocessors() const {
    constexpr int typical_cases = 8;
    return shares_device ? divide_up(multiprocessors, typical_cases) : multiprocessors;
  }
};

// What the Launcher needs on a GPU: a queue, and room for the accumulators of a reduction's blocks.
struct Context {
  Queue queue;
  void* device_accumulators;
  void* host_accumulators;  // pinned: kernels write there directly, as a copy would take longer
};

// `device` must come from open_gpu().
Queue queue_of(const Device& device);

// Hold this lock while a step is recorded as a graph, and while a cuFFT or cuBLAS handle is made or
// destroyed. Those calls may synchronise the whole GPU, which breaks another thread's recording.
[[nodiscard]] std::unique_lock<std::mutex> lock_recording();

}  // namespace squall::gpu

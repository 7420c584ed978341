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

namespace squall::gpu {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  throw std::runtime_error(std::string("CUDA failed ") + doing + ": " + cudaGetErrorString(status));
}

// The owner of a handle that is a pointer.
template <class Handle, auto Destroy>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>,
                              std::integral_constant<decltype(Destroy), Destroy>>;

// Where a GPU Device's work goes, and the limits of its card.
struct Queue {
  cudaStream_t stream;
  int multiprocessors;
  int shared_bytes;    // the most that a block may ask for
  bool shares_device;  // of other simulations on the card
  bool starts_early;   // whether a kernel may, while the one before it still runs

  void wait() const { check(cudaStreamSynchronize(stream), "while running kernels"); }

  // Those that a kernel should fill. With company, a few long blocks waste less than many short.
  [[nodiscard]] int own_multiprocessors() const {
    constexpr int typical_cases = 8;
    return shares_device ? divide_up(multiprocessors, typical_cases) : multiprocessors;
  }
};

// `device` must come from open_gpu().
Queue queue_of(const Device& device);

// Held while a step is recorded, and while a handle of cuFFT or cuBLAS is made or destroyed. These
// may wait for the whole card, which spoils what another thread is recording.
[[nodiscard]] std::unique_lock<std::mutex> lock_recording();

}  // namespace squall::gpu

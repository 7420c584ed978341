// What the cases of a sweep take while they run, and how many may run at once.
#pragma once

#include <cstddef>

#include "kernels/core/device.hpp"
#include "solver/case/case.hpp"

namespace squall {

struct Resources {
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  int threads = 1;  // that compute on the CPU, or feed the GPU

  [[nodiscard]] bool fit_in(const Resources& room) const {
    return device_bytes <= room.device_bytes && host_bytes <= room.host_bytes &&
           threads <= room.threads;
  }
  Resources& operator+=(const Resources& more);
  Resources& operator-=(const Resources& less);
};

// What a case needs to run on one thread.
Resources demand_of(const Case& setup, const Device& device);

class Capacity {
 public:
  // `workers` is the most cases at once; 0 chooses.
  Capacity(const Device& device, int workers);

  [[nodiscard]] const Resources& all() const { return all_; }
  [[nodiscard]] int workers() const { return workers_; }
  // On the CPU, cores that would stand idle go to the cases that run. `weight` is this case's
  // fraction of the work, and `cases` their number.
  [[nodiscard]] int threads_for(const Resources& demand, double weight, std::size_t cases) const;

 private:
  int cores_;  // to compute on
  int workers_;
  Resources all_;
};

// Lets the streams of a GPU reach it through queues of their own. It must come before CUDA starts.
void widen_gpu_queues();

}  // namespace squall

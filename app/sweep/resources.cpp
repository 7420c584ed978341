#include "app/sweep/resources.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "io/hdf5/field_file.hpp"
#include "solver/simulation.hpp"

namespace squall {
namespace {

// The most that CUDA offers; its default is 8. More streams than queues wait for one another.
constexpr int gpu_queues = 32;
constexpr std::size_t mebibyte = std::size_t{1} << 20;

int default_workers(const Device& device) {
  // Each stream has a thread, which spins while it waits, though it gives way to others.
  constexpr int gpu_streams = 16;
  constexpr long files_per_case = 8;
  const int wanted = device.is_gpu() ? gpu_streams : omp_get_max_threads();
  return static_cast<int>(std::clamp<long>(sysconf(_SC_OPEN_MAX) / files_per_case, 1, wanted));
}

}  // namespace

Resources& Resources::operator+=(const Resources& more) {
  device_bytes += more.device_bytes;
  host_bytes += more.host_bytes;
  threads += more.threads;
  return *this;
}

Resources& Resources::operator-=(const Resources& less) {
  device_bytes -= less.device_bytes;
  host_bytes -= less.host_bytes;
  threads -= less.threads;
  return *this;
}

Resources demand_of(const Case& setup, const Device& device) {
  // Beside the fields: the transforms' work space, the graph, and allocations rounded up.
  const std::size_t fields = memory_needed(setup, device.is_gpu());
  const std::size_t solver = fields + fields / 8 + (device.is_gpu() ? 64 : 4) * mebibyte;
  const std::size_t output = 2 * std::max(snapshot_bytes(setup), checkpoint_bytes(setup));
  return {solver, output + (device.is_gpu() ? 16 * mebibyte : solver)};
}

Capacity::Capacity(const Device& device, int workers)
    : cores_(device.is_gpu() ? 1 : omp_get_max_threads()),
      workers_(workers > 0 ? workers : default_workers(device)),
      all_{device.free_memory() / 10 * 9, open_cpu()->free_memory() / 10 * 8,
           std::max(cores_, workers_)} {}

int Capacity::threads_for(const Resources& demand, double weight, std::size_t cases) const {
  const std::size_t at_once =
      std::min({all_.host_bytes / demand.host_bytes, cases, static_cast<std::size_t>(workers_)});
  const int equal_share = cores_ / std::max(static_cast<int>(at_once), 1);
  // Threads that are bound to cores cannot borrow those of another worker.
  if (omp_get_proc_bind() != omp_proc_bind_false) return std::max(equal_share, 1);
  return std::max(at_once < cases ? equal_share : 1, static_cast<int>(weight * cores_ + 1e-9));
}

void widen_gpu_queues() {
  if (setenv("CUDA_DEVICE_MAX_CONNECTIONS", std::to_string(gpu_queues).c_str(), 0) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot set the environment");
  }
}

}  // namespace squall

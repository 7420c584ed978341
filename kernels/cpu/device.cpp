#include "kernels/core/device.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>

#include "kernels/core/index.hpp"

namespace squall {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

std::size_t available_memory() {
  std::ifstream file("/proc/meminfo");
  for (std::string word; file >> word;) {
    std::size_t kibibytes = 0;
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes * 1024;
  }
  return unlimited;
}

// Slurm and containers limit memory through the process's control group or one of its parents.
std::size_t control_group_limit() {
  std::size_t least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool version_2 = line.starts_with("0::");
    if (!version_2 && line.find(":memory:") == std::string::npos) continue;
    std::filesystem::path folder = version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (const auto& part : std::filesystem::path(line.substr(line.find(":/") + 1))) {
      folder /= part.relative_path();
      std::ifstream file(folder / (version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (std::size_t limit = 0; file >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

std::size_t address_space_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : unlimited;
}

// Calls work(first, count) on each thread, with an equal share of the bytes.
template <class Work>
void share_bytes(std::size_t bytes, const Work& work) {
#pragma omp parallel if (bytes > huge_page)
  {
    const auto share = divide_up<std::size_t>(bytes, omp_get_num_threads());
    const std::size_t first = std::min(bytes, share * omp_get_thread_num());
    work(first, std::min(share, bytes - first));
  }
}

class Cpu final : public Device {
 public:
  [[nodiscard]] bool is_gpu() const override { return false; }

  [[nodiscard]] std::string name() const override {
    const int threads = omp_get_max_threads();
    return "CPU, " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
  }

  [[nodiscard]] std::size_t free_memory() const override {
    return std::min({available_memory(), control_group_limit(), address_space_limit()});
  }

  // Each thread touches its own share first, which places that share on the thread's NUMA node.
  [[nodiscard]] Memory allocate(std::size_t bytes) override {
    Memory memory = allocate_host(bytes);
    share_bytes(bytes, [&](std::size_t first, std::size_t count) {
      std::memset(memory.get() + first, 0, count);
    });
    return memory;
  }

  [[nodiscard]] Memory allocate_host(std::size_t bytes) const override {
    const std::size_t alignment = bytes > huge_page ? huge_page : Layout::alignment;
    void* block = std::aligned_alloc(alignment, round_up(bytes + 1, alignment));
    if (block == nullptr) {
      throw std::runtime_error("out of memory: could not get " + std::to_string(bytes) + " bytes");
    }
    if (bytes > huge_page) madvise(block, bytes, MADV_HUGEPAGE);  // only advice
    return {static_cast<std::byte*>(block), [](std::byte* finished) { std::free(finished); }};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;  // the pointers may then be null
    share_bytes(bytes, [&](std::size_t first, std::size_t count) {
      std::memcpy(static_cast<std::byte*>(to) + first, static_cast<const std::byte*>(from) + first,
                  count);
    });
  }

  void wait() override {}

  [[nodiscard]] std::function<void()> record(std::function<void()> work) override { return work; }
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<Cpu>(); }

}  // namespace squall

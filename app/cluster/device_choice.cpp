#include "app/cluster/device_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "app/cluster/environment.hpp"
#include "solver/errors.hpp"
#include "solver/parallel/mpi_ranks.hpp"
#include "solver/parallel/placement.hpp"

namespace squall {

namespace {

struct Opened {
  std::unique_ptr<Device> device;
  std::string remark;     // on why it is no GPU
  std::string which_gpu;  // of those on the node
};

// The N of gpu:N; none for auto and gpu.
std::optional<std::int64_t> gpu_index(const std::string& choice) {
  if (choice == "auto" || choice == "gpu") return std::nullopt;
  if (choice.starts_with("gpu:")) {
    if (const auto index = whole_number(choice.substr(4))) return index;
  }
  throw InputError(fmt::format("--device: '{}' is none of auto, gpu, gpu:N and cpu", choice));
}

Opened open_own(const std::string& choice, const RankPlacement& place) {
  if (choice == "cpu") return {open_cpu(), "", ""};
  const std::optional<std::int64_t> wanted = gpu_index(choice);
  const GpuCensus gpus = find_gpus();
  if (gpus.count > 0) {
    const std::int64_t index = wanted.value_or(place.gpu_among(gpus.count));
    if (index >= gpus.count) {
      throw InputError(
          fmt::format("--device {}: the GPUs here are numbered 0 to {}", choice, gpus.count - 1));
    }
    const std::optional<std::string> mask = gpu_mask();
    return {open_gpu(static_cast<int>(index)), "",
            fmt::format(", GPU {} of the {} that it sees{}", index, gpus.count,
                        mask ? " (" + *mask + ")" : "")};
  }
  if (choice != "auto") throw std::runtime_error("there is no usable GPU: " + gpus.why_none);
  if (const auto grant = gpu_grant()) {
    throw std::runtime_error(fmt::format(
        "this job was given a GPU ({}), but none is usable: {}. --device cpu runs without it",
        *grant, gpus.why_none));
  }
  return {open_cpu(), fmt::format(" (no GPU: {})", gpus.why_none), ""};
}

// With GPUs and CPUs mixed, all ranks would wait for the CPUs.
void refuse_a_mixture(const Opened& own, const RankPlacement& place, Ranks& ranks) {
  const int gpus = ranks.sum(own.device->is_gpu() ? 1 : 0);
  ranks.together([&] {
    if (gpus == 0 || own.device->is_gpu()) return;
    throw std::runtime_error(fmt::format("{} of the {} ranks have a GPU, but not this one on {}{}",
                                         gpus, ranks.size(), place.host, own.remark));
  });
}

// Returns how messages will travel.
std::string link_gpus(Ranks& ranks) {
  constexpr const char* through_host = ", with messages passing through the host";
  if (ranks.from_leader(wants_links() ? 1 : 0) == 0) return through_host;
  const std::optional<std::string> hindrance = ranks.link_gpus();
  return hindrance ? fmt::format("{} ({})", through_host, *hindrance)
                   : ", with messages through NCCL";
}

}  // namespace

ChosenDevice open_device(const std::string& choice, Ranks& ranks) {
  const RankPlacement place = find_placement(ranks);
  Opened own;
  ranks.together([&] { own = open_own(choice, place); });
  const std::string name = own.device->name();
  if (!ranks.splits_mesh()) return {std::move(own.device), name + own.remark};

  refuse_a_mixture(own, place, ranks);
  std::string description = fmt::format("{} ranks of {}{}", ranks.size(), mpi_library(),
                                        own.device->is_gpu() ? link_gpus(ranks) : own.remark);
  for (const std::string& line : ranks.gather(
           fmt::format("\n  rank {} on {}: {}{}", ranks.rank(), place.host, name, own.which_gpu))) {
    description += line;
  }
  return {std::move(own.device), description};
}

}  // namespace squall

#include "kernels/core/links.hpp"

#include <nccl.h>

#include <bit>
#include <stdexcept>
#include <string>

#include "kernels/gpu/loop.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall {
namespace gpu {
namespace {

void check(ncclResult_t status, const char* doing) {
  if (status == ncclSuccess) return;
  throw std::runtime_error(std::string("NCCL failed ") + doing + ": " + ncclGetLastError(nullptr));
}

using Event = Owner<cudaEvent_t, cudaEventDestroy>;

Event make_event() {
  cudaEvent_t event = nullptr;
  gpu::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "to create an event");
  return Event(event);
}

class NcclLinks final : public Links {
 public:
  NcclLinks(const Key& key, int rank, int ranks) {
    // A transfer takes few multiprocessors, and must not queue for them behind a long kernel.
    int highest = 0;
    gpu::check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), "to query the GPU");
    cudaStream_t stream = nullptr;
    gpu::check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest),
               "to create a stream");
    stream_.reset(stream);
    for (Event& event : arrived_) event = make_event();
    ncclComm_t joined = nullptr;
    check(ncclCommInitRank(&joined, ranks, std::bit_cast<ncclUniqueId>(key), rank), "to start");
    ranks_.reset(joined);
  }

  void start(Device& device, std::uint64_t number, std::span<const Message> sends,
             std::span<const Message> receives) override {
    beside(device, number, [&] {
      check(ncclGroupStart(), "to send");
      for (const auto& [peer, data] : sends)
        check(ncclSend(data.data(), data.size(), ncclChar, peer, ranks_.get(), stream_.get()),
              "to send");
      for (const auto& [peer, data] : receives)
        check(ncclRecv(data.data(), data.size(), ncclChar, peer, ranks_.get(), stream_.get()),
              "to receive");
      check(ncclGroupEnd(), "to send");
    });
  }

  void start_gather(Device& device, std::uint64_t number, std::span<const std::byte> mine,
                    std::byte* all) override {
    beside(device, number, [&] {
      check(ncclAllGather(mine.data(), all, mine.size(), ncclChar, ranks_.get(), stream_.get()),
            "to gather");
    });
  }

  void finish(Device& device, std::uint64_t number) override {
    cudaStream_t work = queue_of(device).stream;
    gpu::check(cudaStreamWaitEvent(work, arrived(number)), "to await a message");
    bar_early_start(work);
  }

 private:
  // An event that a later transfer has taken over stands for the earlier one too.
  [[nodiscard]] cudaEvent_t arrived(std::uint64_t number) const {
    return arrived_[number % arrived_.size()].get();
  }

  template <class Transfer>
  void beside(Device& device, std::uint64_t number, const Transfer& transfer) {
    gpu::check(cudaEventRecord(written_.get(), queue_of(device).stream), "to order a message");
    gpu::check(cudaStreamWaitEvent(stream_.get(), written_.get()), "to order a message");
    transfer();
    gpu::check(cudaEventRecord(arrived(number), stream_.get()), "to order a message");
  }

  Owner<cudaStream_t, cudaStreamDestroy> stream_;
  Event written_ = make_event();
  std::array<Event, 8> arrived_;
  Owner<ncclComm_t, ncclCommAbort> ranks_;  // which unlike ncclCommDestroy waits for no other rank
};

}  // namespace
}  // namespace gpu

bool has_links() { return true; }

Links::Key make_link_key() {
  ncclUniqueId id{};
  gpu::check(ncclGetUniqueId(&id), "to start");
  return std::bit_cast<Links::Key>(id);
}

std::unique_ptr<Links> open_links(const Links::Key& key, int rank, int ranks) {
  return std::make_unique<gpu::NcclLinks>(key, rank, ranks);
}

}  // namespace squall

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

void check_nccl(ncclResult_t status, const char* doing) {
  if (status == ncclSuccess) return;
  throw std::runtime_error(std::string("NCCL failed ") + doing + ": " + ncclGetLastError(nullptr));
}

using Event = Owner<cudaEvent_t, cudaEventDestroy>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "to create an event");
  return Event(event);
}

class NcclLinks final : public Links {
 public:
  NcclLinks(const Key& key, int rank, int ranks) {
    // A transfer takes few multiprocessors, and must not queue for them behind a long kernel.
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(nullptr, &highest), "to query the GPU");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, highest),
          "to create a stream");
    stream_.reset(stream);
    for (Event& event : arrived_) event = make_event();
    ncclComm_t joined = nullptr;
    check_nccl(ncclCommInitRank(&joined, ranks, std::bit_cast<ncclUniqueId>(key), rank),
               "to start");
    ranks_.reset(joined);
  }

  void start(Device& device, std::uint64_t number, std::span<const Message> sends,
             std::span<const Message> receives) override {
    beside(device, number, [&] {
      check_nccl(ncclGroupStart(), "to send");
      for (const auto& [peer, data] : sends)
        check_nccl(ncclSend(data.data(), data.size(), ncclChar, peer, ranks_.get(), stream_.get()),
                   "to send");
      for (const auto& [peer, data] : receives)
        check_nccl(ncclRecv(data.data(), data.size(), ncclChar, peer, ranks_.get(), stream_.get()),
                   "to receive");
      check_nccl(ncclGroupEnd(), "to send");
    });
  }

  void start_gather(Device& device, std::uint64_t number, std::span<const std::byte> mine,
                    std::byte* all) override {
    beside(device, number, [&] {
      check_nccl(
          ncclAllGather(mine.data(), all, mine.size(), ncclChar, ranks_.get(), stream_.get()),
          "to gather");
    });
  }

  void finish(Device& device, std::uint64_t number) override {
    cudaStream_t work = queue_of(device).stream;
    check(cudaStreamWaitEvent(work, arrived(number)), "to await a message");
    bar_early_start(work);
  }

 private:
  // An event that a later transfer has taken over stands for the earlier one too.
  [[nodiscard]] cudaEvent_t arrived(std::uint64_t number) const {
    return arrived_[number % arrived_.size()].get();
  }

  template <class Transfer>
  void beside(Device& device, std::uint64_t number, const Transfer& transfer) {
    check(cudaEventRecord(written_.get(), queue_of(device).stream), "to order a message");
    check(cudaStreamWaitEvent(stream_.get(), written_.get()), "to order a message");
    transfer();
    check(cudaEventRecord(arrived(number), stream_.get()), "to order a message");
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
  gpu::check_nccl(ncclGetUniqueId(&id), "to start");
  return std::bit_cast<Links::Key>(id);
}

std::unique_ptr<Links> open_links(const Links::Key& key, int rank, int ranks) {
  return std::make_unique<gpu::NcclLinks>(key, rank, ranks);
}

}  // namespace squall

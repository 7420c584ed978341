#include "solver/parallel/communicator.hpp"

#include <utility>

namespace squall {
namespace {

std::size_t total_bytes(const std::vector<Message>& messages) {
  std::size_t bytes = 0;
  for (const Message& message : messages) bytes += message.data.size();
  return bytes;
}

// The messages, with their data laid out one after another from `place` on.
std::vector<Message> moved_to(std::vector<Message> messages, std::byte* place) {
  for (Message& message : messages) {
    message.data = {place, message.data.size()};
    place += message.data.size();
  }
  return messages;
}

void copy_all(Device& device, const std::vector<Message>& to, const std::vector<Message>& from) {
  for (std::size_t n = 0; n < to.size(); ++n) {
    device.copy(to[n].data.data(), from[n].data.data(), to[n].data.size());
  }
}

}  // namespace

void Communicator::start_exchange(Exchange exchange) {
  finish_exchange();
  posted_ = std::move(exchange);
  if (staged_) {
    const std::size_t sent = total_bytes(posted_.sends);
    if (const std::size_t bytes = sent + total_bytes(posted_.receives); bytes > staging_bytes_) {
      device_.wait();
      staging_ = device_.allocate_host(bytes);
      staging_bytes_ = bytes;
    }
    on_host_ = {moved_to(posted_.sends, staging_.get()),
                moved_to(posted_.receives, staging_.get() + sent)};
    copy_all(device_, on_host_.sends, posted_.sends);
  }
  device_.wait();
  const Exchange& travelling = staged_ ? on_host_ : posted_;
  ranks_.start(travelling.sends, travelling.receives);
}

void Communicator::finish_exchange() {
  ranks_.finish();
  if (staged_) copy_all(device_, posted_.receives, on_host_.receives);
  posted_ = {};
}

}  // namespace squall

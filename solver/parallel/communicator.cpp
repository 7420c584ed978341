#include "solver/parallel/communicator.hpp"

#include <utility>

#include "kernels/core/index.hpp"

namespace squall {
namespace {

// Each rank adds up a share of the values, so that none needs room for those of all ranks.
void add_in_order_of_ranks(Ranks& ranks, std::vector<double>& values) {
  const auto count = static_cast<std::size_t>(ranks.size());
  const std::size_t share = divide_up(values.size(), count);
  values.resize(share * count);
  std::vector<double> arrived(values.size());
  Exchange exchange;
  for (int peer = 0; peer < ranks.size(); ++peer) {
    exchange.send(peer, &values[peer * share], share);
    exchange.receive(peer, &arrived[peer * share], share);
  }
  ranks.start(exchange.sends, exchange.receives);
  ranks.finish();
  for (std::size_t n = share; n < arrived.size(); ++n) arrived[n % share] += arrived[n];
  ranks.gather_all(std::as_bytes(std::span(arrived).first(share)),
                   std::as_writable_bytes(std::span(values)));
}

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

Communicator::Communicator(Ranks& ranks, Device& device, const Launcher& launcher)
    : ranks_(ranks),
      device_(device),
      launcher_(launcher),
      links_(device.is_gpu() ? ranks.links() : nullptr) {
  if (links_ != nullptr) gathered_ = device.allocate(most_gathered_bytes * ranks.size());
}

std::uint64_t Communicator::start_exchange(Exchange exchange) {
  if (links_ != nullptr) {
    links_->start(device_, started_ + 1, exchange.sends, exchange.receives);
  } else {
    start_through_mpi(std::move(exchange));
  }
  return ++started_;
}

// An earlier exchange is finished first, while the device is still busy.
void Communicator::start_through_mpi(Exchange exchange) {
  finish_exchanges();
  posted_ = std::move(exchange);
  if (device_.is_gpu()) {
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
  const Exchange& travelling = device_.is_gpu() ? on_host_ : posted_;
  ranks_.start(travelling.sends, travelling.receives);
}

void Communicator::finish_exchange(std::uint64_t number) {
  if (number <= finished_) return;
  finished_ = number;
  if (links_ != nullptr) {
    links_->finish(device_, number);
    return;
  }
  ranks_.finish();
  if (device_.is_gpu()) copy_all(device_, posted_.receives, on_host_.receives);
  posted_ = {};
}

void Communicator::sum(std::span<double> all, std::span<const double> own) {
  if (is_alone()) return;
  std::vector<double> values(all.size());
  device_.copy(values.data() + (own.data() - all.data()), own.data(), own.size_bytes());
  device_.wait();
  add_in_order_of_ranks(ranks_, values);
  device_.copy(all.data(), values.data(), all.size_bytes());
  device_.wait();
}

}  // namespace squall

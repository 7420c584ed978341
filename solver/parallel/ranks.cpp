#include "solver/parallel/ranks.hpp"

#include <algorithm>
#include <stdexcept>

namespace squall {
namespace {

class Alone : public Ranks {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }

  void gather_all(std::span<const std::byte> mine, std::span<std::byte> all) override {
    std::ranges::copy(mine, all.begin());
  }
  void start(std::span<const Message> sends, std::span<const Message> receives) override {
    for (std::size_t n = 0; n < sends.size(); ++n) gather_all(sends[n].data, receives[n].data);
  }
  void finish() override {}

  void agree(const std::exception_ptr& mine) override {
    if (mine) std::rethrow_exception(mine);
  }
  [[noreturn]] void fail(const std::exception_ptr& mine) override { std::rethrow_exception(mine); }
  [[nodiscard]] Ranks& background() override { return *this; }
};

class OwnNeighbour final : public Alone {
 public:
  [[nodiscard]] bool splits_mesh() const override { return true; }
};

}  // namespace

std::optional<std::string> Ranks::link_gpus() {
  try {
    Links::Key key{};
    by_leader([&] { key = make_link_key(); });
    key = from_leader(key);
    together([&] { links_ = open_links(key, rank(), size()); });
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    links_.reset();
    return error.what();
  }
}

std::vector<std::string> Ranks::gather(std::string mine) {
  const std::vector<std::size_t> lengths = gather(mine.size());
  mine.resize(std::ranges::max(lengths));
  std::string all(mine.size() * lengths.size(), ' ');
  gather_all(std::as_bytes(std::span(mine)), std::as_writable_bytes(std::span(all)));
  std::vector<std::string> texts(lengths.size());
  for (std::size_t n = 0; n < texts.size(); ++n) texts[n] = all.substr(n * mine.size(), lengths[n]);
  return texts;
}

Ranks& alone() {
  static Alone ranks;
  return ranks;
}

std::unique_ptr<Ranks> own_neighbour() { return std::make_unique<OwnNeighbour>(); }

}  // namespace squall

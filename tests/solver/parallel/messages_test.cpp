// What passes between ranks: messages, errors, and the traffic of a step.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <limits>
#include <new>

#include "solver/errors.hpp"
#include "solver/feature.hpp"
#include "solver/parallel/communicator.hpp"
#include "solver/parallel/traffic.hpp"
#include "tests/support/trial.hpp"
#include "tests/support/world.hpp"

namespace squall {
namespace {

using testing::EndsWith;
using testing::ThrowsMessage;

// Counts what goes to other ranks.
class Counted final : public Ranks {
 public:
  Traffic traffic;

  [[nodiscard]] int rank() const override { return world().rank(); }
  [[nodiscard]] int size() const override { return world().size(); }
  void gather_all(std::span<const std::byte> mine, std::span<std::byte> all) override {
    ++traffic.gathers;
    world().gather_all(mine, all);
  }
  void start(std::span<const Message> sends, std::span<const Message> receives) override {
    for (const Message& message : sends) {
      if (message.peer == rank()) continue;
      ++traffic.messages;
      traffic.bytes += static_cast<double>(message.data.size());
    }
    world().start(sends, receives);
  }
  void finish() override { world().finish(); }
  void agree(const std::exception_ptr& mine) override { world().agree(mine); }
  [[noreturn]] void fail(const std::exception_ptr& mine) override { std::rethrow_exception(mine); }
  [[nodiscard]] Ranks& background() override { return world().background(); }
};

void expect_traffic_as_modelled(const Case& setup) {
  const auto device = open_cpu();
  Counted ranks;
  const auto simulation = make_simulation(setup, *device, ranks);
  simulation->start();
  ranks.traffic = {};
  simulation->advance(1, std::numeric_limits<double>::infinity());

  const Traffic expected = costs_of({setup, 0, ranks.size(), false}).traffic;
  EXPECT_EQ(world().largest(ranks.traffic.messages), expected.messages);
  // The columns do not divide evenly, and advance() gathers once more as it returns.
  EXPECT_NEAR(world().largest(ranks.traffic.bytes) / expected.bytes, 1, 0.01);
  EXPECT_EQ(ranks.traffic.gathers, expected.gathers + 1);
}

TEST(Traffic, IsWhatTheScalingModelCounts) {
  UnitBox box = stirred_box({{30}, {20}, {40}});
  expect_traffic_as_modelled(box.to_case());
  box.settings.emplace_back("forcing.bulk_velocity.x=1");
  expect_traffic_as_modelled(box.to_case(Precision::float32, Scheme::wray));
  box.settings.emplace_back("turbulence.model=smagorinsky");
  expect_traffic_as_modelled(box.to_case());
  box.settings.emplace_back("solver.order=4");
  expect_traffic_as_modelled(box.to_case(Precision::float64, Scheme::four_stages));
  box.settings.emplace_back("scalar.A={ diffusivity = 0, source = '1 - A^2' }");
  expect_traffic_as_modelled(box.to_case());
}

TEST(Traffic, IsCountedForScalarsOpenFacesAndImplicitDiffusion) {
  if (world().size() < 3) GTEST_SKIP() << "no rank has two neighbours";
  UnitBox box = stirred_box({{300}, {400, Boundaries::walls}});
  box.settings = {"boundary.y_min={ kind = 'inflow', velocity = [0, 1] }", "boundary.y_max=outflow",
                  "scalar.dye={ diffusivity = 0.01, boundary = { y_min = { value = 1 } } }"};
  for (const std::string diffusion : {"explicit", "implicit"}) {
    box.settings.push_back("solver.diffusion=" + diffusion);
    expect_traffic_as_modelled(box.to_case());
  }
}

// The tolerance is so loose that one solve meets it.
TEST(Traffic, IsCountedForBodies) {
  UnitBox box = stirred_box({{30}, {20}, {40}});
  box.settings = {"body.b={ shape = 'sphere', center = [0.5, 0.5, 0.5], radius = 0.3 }",
                  "solver.tolerance=0.01"};
  for (const char* more : {"solver.diffusion=explicit", "forcing.bulk_velocity.x=1",
                           "turbulence.model=vreman", "scalar.dye.diffusivity=0.01"}) {
    SCOPED_TRACE(box.settings.emplace_back(more));
    expect_traffic_as_modelled(box.to_case());
  }
}

TEST(Traffic, DoesNotGrowWithTheRanks) {
  const Case setup =
      UnitBox{.axes = {{512}, {512}, {4096}}, .settings = {"solver.diffusion=explicit"}}.to_case();
  EXPECT_LT(traffic_per_step(setup, 256).bytes, 1.05 * traffic_per_step(setup, 8).bytes);
}

TEST(Traffic, IsCountedWhereThePressuresLinesGoInPieces) {
  if (world().size() != 3) GTEST_SKIP() << "once is enough";
  const UnitBox box{.axes = {{512}, {512}, {6, Boundaries::periodic, Stretching::stretched}},
                    .settings = {"solver.diffusion=explicit"}};
  expect_traffic_as_modelled(box.to_case());
}

TEST(Messages, MayPassTwoGibibytes) {
  if (world().size() != 2 || testing_gpu()) GTEST_SKIP() << "once is enough";
  constexpr std::size_t count = (std::size_t{1} << 28U) + 3;
  const std::vector<std::size_t> marks{0, count / 2 - 2, count / 2, count - 4, count - 1};
  // The sender's pages stay untouched, and take no memory.
  const std::unique_ptr<std::size_t, decltype(&std::free)> memory(
      static_cast<std::size_t*>(std::calloc(count, sizeof(std::size_t))), std::free);
  const std::span values(memory.get(), count);
  Exchange exchange;
  if (world().leads()) {
    for (const std::size_t mark : marks) values[mark] = mark + 1;
    exchange.send(1, values.data(), count);
  } else {
    exchange.receive(0, values.data(), count);
  }
  world().start(exchange.sends, exchange.receives);
  world().finish();
  for (const std::size_t mark : marks) EXPECT_EQ(values[mark], mark + 1);
}

template <class Error>
void fail_on_last_rank(const Error& error) {
  world().together([&] {
    if (world().rank() == world().size() - 1) throw Error(error);
  });
}

TEST(Errors, ReachEveryRankWithTheirKind) {
  EXPECT_THAT([] { fail_on_last_rank(InputError("a")); }, ThrowsMessage<InputError>(EndsWith("a")));
  EXPECT_THAT([] { fail_on_last_rank(Diverged("b")); }, ThrowsMessage<Diverged>(EndsWith("b")));
  EXPECT_THAT([] { world().guarded([] { fail_on_last_rank(std::bad_alloc()); }); },
              ThrowsMessage<std::runtime_error>("rank " + std::to_string(world().size() - 1) +
                                                ": out of memory"));
  EXPECT_NO_THROW(world().together([] {}));
}

}  // namespace
}  // namespace squall

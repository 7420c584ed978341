// squall bench: the cost of a time step, beside that of copying memory.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "app/cli/command.hpp"
#include "app/cluster/device_choice.hpp"
#include "app/cluster/launch.hpp"
#include "app/run/run_case.hpp"
#include "app/run/stopwatch.hpp"
#include "app/run/time_loop.hpp"
#include "io/case/case_file.hpp"
#include "solver/parallel/placement.hpp"

namespace squall {

namespace {

// Repeats `work`, which returns how much it did, to warm up and then for `seconds`.
// The slowest rank's clock counts, so all repeat it as often.
double amount_per_second(double seconds, Ranks& ranks, const std::function<double()>& work) {
  const auto rate_over = [&](double duration) {
    const Stopwatch watch;
    double amount = 0;
    double taken = 0;
    while (taken < duration) {
      amount += work();
      taken = ranks.largest(watch.seconds());
    }
    return amount / taken;
  };
  rate_over(seconds / 4);
  return rate_over(seconds);
}

// Bytes read plus bytes written, a second, in a copy far larger than any cache: the sum of all
// ranks, copying at once.
double measure_copy_rate(Device& device, Ranks& ranks) {
  // Not zeros, which a device may move faster than real data.
  std::vector<double> pattern(std::size_t{1} << 20);
  std::iota(pattern.begin(), pattern.end(), 0.1);
  const std::size_t piece = pattern.size() * sizeof(double);
  constexpr std::size_t gibibyte = std::size_t{1} << 30;
  const std::size_t room = std::min(device.free_memory() / 4, gibibyte);
  const std::size_t pieces = room / find_placement(ranks).ranks_on_node / piece;
  const std::size_t bytes = std::max<std::size_t>(pieces, 1) * piece;

  const Memory from = device.allocate(bytes);
  const Memory to = device.allocate(bytes);
  for (std::size_t at = 0; at < bytes; at += piece) {
    device.copy(from.get() + at, pattern.data(), piece);
  }
  // Many copies to each wait, so that a GPU's latency does not count.
  const int copies = device.is_gpu() ? 20 : 1;
  return ranks.sum(amount_per_second(0.3, ranks, [&] {
    for (int n = 0; n < copies; ++n) device.copy(to.get(), from.get(), bytes);
    device.wait();
    return 2.0 * copies * static_cast<double>(bytes);
  }));
}

struct Cost {
  double ns_per_cell_step = 0;
  double bytes_per_cell = 0;
  int stages = 0;
  double dt = 0;  // of the last step
};

Cost measure_cost(Case setup, Device& device, Log& log, Ranks& ranks) {
  // The run never ends, but it still pays for its checks of steadiness.
  setup.time.end.reset();
  setup.time.steps.reset();
  if (setup.time.steady) setup.time.steady = -1;
  // Statistics are timed too, from the first step on.
  if (setup.statistics) setup.statistics->start = setup.initial.time.value_or(0);

  const auto simulation = begin_simulation(setup, nullptr, device, log, ranks);
  TimeLoop loop(setup, *simulation, {}, ranks);
  // Whole periods of the monitor and the samples are timed, so that both count for their true
  // share.
  constexpr std::int64_t longest = 100;
  const std::int64_t period = std::min(
      longest, std::lcm(std::min(longest, setup.output.monitor_every),
                        std::min(longest, setup.statistics ? setup.statistics->every : 1)));
  const double steps_per_second = amount_per_second(1.2, ranks, [&] {
    const std::int64_t first = simulation->step();
    while (simulation->step() < first + period) loop.advance();
    return static_cast<double>(simulation->step() - first);
  });
  const auto cells = static_cast<double>(setup.mesh.cell_count());
  return {1e9 / steps_per_second / cells,
          static_cast<double>(ranks.sum(simulation->bytes_allocated())) / cells,
          simulation->stages(), simulation->dt()};
}

struct BenchCommand {
  std::vector<std::string> case_names;
  std::vector<std::string> overrides;
  std::string device_choice;
  bool json = false;

  ExitCode execute() {
    if (case_names.empty()) case_names = {"taylor-green", "channel", "cavity-3d"};
    return on_every_rank([&](Ranks& ranks) { return measure(ranks); });
  }

  ExitCode measure(Ranks& ranks) const {
    std::vector<LoadedCase> cases;
    ranks.together([&] {
      for (const std::string& name : case_names) cases.push_back(load_case(name, overrides));
    });
    for (const LoadedCase& loaded : cases) {
      require_same_case(ranks, loaded, std::to_string(cases.size()));
    }

    Log log(console_of(ranks, Log::Console::everything));
    const auto [device, description] = open_device(device_choice, ranks);
    const double copy_gb_per_s = measure_copy_rate(*device, ranks) / 1e9;
    log.info(fmt::format("{}{} copies {:.1f} GB/s, read plus written", description,
                         ranks.size() > 1 ? "\nthe whole job" : "", copy_gb_per_s));

    const bool prints_table = ranks.leads() && !json;
    if (prints_table) {
      fmt::print("{:<16} {:>9} {:>12} {:>14} {:>17} {:>11} {:>7}\n", "case", "precision", "cells",
                 "ns/cell/step", "words/cell/step", "bytes/cell", "stages");
    }
    auto results = nlohmann::ordered_json::array();
    for (const LoadedCase& loaded : cases) {
      const Case& setup = loaded.setup;
      const Cost cost = measure_cost(setup, *device, log, ranks);
      const char* precision = name_of(setup.precision);
      const double words =
          cost.ns_per_cell_step * copy_gb_per_s / static_cast<double>(size_of(setup.precision));
      results.push_back({{"case", loaded.name},
                         {"device", device->name()},
                         {"ranks", ranks.size()},
                         {"precision", precision},
                         {"cells", setup.mesh.cell_count()},
                         {"ns_per_cell_step", cost.ns_per_cell_step},
                         {"copy_gb_per_s", copy_gb_per_s},
                         {"words_per_cell_step", words},
                         {"bytes_per_cell", cost.bytes_per_cell},
                         {"stages", cost.stages},
                         {"dt", cost.dt}});
      if (!prints_table) continue;
      fmt::print("{:<16} {:>9} {:>12} {:>14.4g} {:>17.1f} {:>11.1f} {:>7}\n", loaded.name,
                 precision, setup.mesh.cell_count(), cost.ns_per_cell_step, words,
                 cost.bytes_per_cell, cost.stages);
    }
    if (ranks.leads() && json) {
      fmt::print("{}\n", results.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    return ExitCode::finished;
  }
};

}  // namespace

Command bench_command() {
  const auto given = std::make_shared<BenchCommand>();
  return {"bench",
          "Time the steps of some cases, writing no file",
          {{"CASE", "", "Files or built-in names (default: taylor-green, channel and cavity-3d)",
            &given->case_names},
           set_option(given->overrides),
           device_option(given->device_choice),
           {"--json", "", "Print JSON instead of a table", &given->json}},
          [given] { return given->execute(); }};
}

}  // namespace squall

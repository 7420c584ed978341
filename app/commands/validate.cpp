// squall validate: each device against exact solutions, and the GPU against the CPU.
#include <fmt/core.h>

#include <cstdio>
#include <functional>
#include <stdexcept>

#include "app/cli/command.hpp"
#include "app/cluster/device_choice.hpp"
#include "app/validation/comparison.hpp"
#include "app/validation/exact_flow.hpp"
#include "app/validation/exact_statistics.hpp"
#include "io/case/case_file.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace {

struct Finding {
  bool passed = false;
  std::string figures;
};

// Prints a line for each check as it ends, and keeps the count.
class Checklist {
 public:
  void check(const std::string& name, const std::function<Finding()>& work) {
    Finding finding;
    try {
      finding = work();
    } catch (const Diverged& error) {
      finding.figures = error.what();  // a wrong kernel may well blow up
    }
    ++(finding.passed ? passed_ : failed_);
    fmt::print("  {:<6} {:<52} {}\n", finding.passed ? "ok" : "FAILED", name, finding.figures);
    std::fflush(stdout);
  }

  [[nodiscard]] ExitCode close() const {
    fmt::print("Checks passed: {} of {}\n", passed_, passed_ + failed_);
    return failed_ == 0 ? ExitCode::finished : ExitCode::checks_failed;
  }

  int passed_ = 0;
  int failed_ = 0;
};

void check_exact_solutions(Checklist& list, Device& device) {
  using enum Boundaries;
  using enum Stretching;
  fmt::print("Exact solutions on {}: the order in space must reach {} (* is a stretched axis)\n",
             device.name(), least_order);
  for (const ExactFlow& exact : {
           decaying_vortices({{24, periodic}, {20, periodic}}),
           decaying_vortices({{24, slip}, {20, moving_walls}}),
           decaying_vortices({{24, moving_walls, stretched}, {20, periodic, stretched}}),
           manufactured_flow({{20, walls, stretched}, {18, wall_and_slip, stretched}}),
           manufactured_flow({{10, periodic}, {10, walls, stretched}, {8, slip}}),
       }) {
    list.check(exact.box.description(), [&] {
      const Convergence found = measure_convergence(exact, device);
      return Finding{found.is_second_order(),
                     fmt::format("velocity {:.2f}  pressure {:.2f}", found.order.velocity,
                                 found.order.pressure)};
    });
  }
  fmt::print("Exact statistics on {}: relative errors up to {:g}, and of the sum {:g}\n",
             device.name(), StatisticsErrors::most, StatisticsErrors::most_in_sum);
  list.check("a shear flow that swings about a fast stream", [&] {
    const StatisticsErrors found = measure_statistics(1000, Precision::float64, device);
    return Finding{found.are_small(),
                   fmt::format("mean {:.1e}  stress {:.1e}  spectrum {:.1e}  its sum {:.1e}",
                               found.mean, found.stress, found.spectrum, found.spectrum_sum)};
  });
}

void check_against_cpu(Checklist& list, const std::vector<NamedCase>& cases, std::int64_t steps,
                       Device& gpu, Device& cpu,
                       decltype(&compare_devices) compare_on = compare_devices) {
  const Precision precision = cases.front().setup.precision;
  fmt::print("{} against the CPU after {} steps in {} precision: relative differences up to {:g}\n",
             gpu.name(), steps, name_of(precision), tolerance(precision));
  for (const NamedCase& named : cases) {
    list.check(named.name, [&] {
      const Comparison comparison = compare_on(named.setup, steps, gpu, cpu);
      std::string figures;
      for (const auto& [name, relative] : comparison.differences) {
        figures += fmt::format("{}{} {:.1e}", figures.empty() ? "" : "  ", name, relative);
      }
      if (comparison.tolerance > tolerance(precision))
        figures += fmt::format("  (up to {:g}, as a body moves)", comparison.tolerance);
      return Finding{comparison.agrees(), figures};
    });
  }
}

struct ValidateCommand {
  std::string case_name;
  std::vector<std::string> overrides;
  std::int64_t steps = 50;

  [[nodiscard]] ExitCode execute() const {
    if (steps < 1) throw InputError("--steps: must be at least 1");
    Checklist list;
    if (case_name.empty()) {
      check_suite(list);
    } else {
      check_case(list);
    }
    return list.close();
  }

  void check_suite(Checklist& list) const {
    if (!overrides.empty()) throw InputError("--set: there is no CASE to change");
    const auto best = open_device("auto").device;
    const auto cpu = open_cpu();
    check_exact_solutions(list, *cpu);
    if (!best->is_gpu()) {
      fmt::print("Not run: exact solutions on a GPU, and GPU against CPU. There is no GPU: {}\n",
                 find_gpus().why_none);
      return;
    }
    check_exact_solutions(list, *best);
    for (const Precision precision : {Precision::float64, Precision::float32}) {
      check_against_cpu(list, comparison_cases(precision), steps, *best, *cpu);
      check_against_cpu(list, statistics_cases(precision), steps, *best, *cpu, compare_statistics);
    }
  }

  void check_case(Checklist& list) const {
    const LoadedCase loaded = load_case(case_name, overrides);
    if (!loaded.setup.initial.from.empty()) {
      throw InputError("initial.from: validate starts from initial.velocity, so leave this out");
    }
    const auto gpu = open_device("gpu").device;
    check_against_cpu(list, {{loaded.name, loaded.setup}}, steps, *gpu, *open_cpu());
  }
};

}  // namespace

Command validate_command() {
  const auto given = std::make_shared<ValidateCommand>();
  return {"validate",
          "Check against exact solutions, and the GPU against the CPU",
          {case_option(given->case_name, false),
           set_option(given->overrides),
           {"--steps", "N", "Steps before GPU and CPU are compared (default: 50)", &given->steps}},
          [given] { return given->execute(); }};
}

}  // namespace squall

// squall check: what a case will take, found with no GPU and without writing a file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "app/cli/command.hpp"
#include "app/cli/describe.hpp"
#include "app/cli/log.hpp"
#include "app/cluster/environment.hpp"
#include "app/run/schedule.hpp"
#include "app/run/source_check.hpp"
#include "io/case/case_file.hpp"
#include "io/output/slices.hpp"
#include "io/restart/earlier_flow.hpp"
#include "solver/case/axes.hpp"
#include "solver/errors.hpp"
#include "solver/geometry/measures.hpp"
#include "solver/parallel/traffic.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void print(std::string_view label, const std::string& text) {
  fmt::print("{:<11} {}\n", label, text);
}

std::string describe_axis(const Mesh& mesh, int axis) {
  const std::vector<double>& faces = mesh.faces[axis];
  const auto width = [&](int i) { return cell_width(mesh, axis, i); };
  const std::string extent =
      fmt::format("{} cells from {:g} to {:g}", mesh.cells(axis), faces.front(), faces.back());
  if (mesh.is_uniform(axis)) return fmt::format("{}, uniform, width {:.4g}", extent, width(0));
  double narrowest = width(0);
  double widest = width(0);
  double growth = 1;
  for (int i = 1; i < mesh.cells(axis); ++i) {
    narrowest = std::min(narrowest, width(i));
    widest = std::max(widest, width(i));
    growth = std::max({growth, width(i) / width(i - 1), width(i - 1) / width(i)});
  }
  return fmt::format("{}, widths {:.4g} to {:.4g}, neighbours differ by up to {:.3g}%", extent,
                     narrowest, widest, 100 * (growth - 1));
}

// The time that the run spans, as far as its first step tells; infinite if it cannot be told.
double duration_of(const Case& setup, double start, double dt) {
  const double by_steps = setup.time.steps ? static_cast<double>(*setup.time.steps) * dt : infinity;
  return std::min(setup.time.end.value_or(infinity) - start, by_steps);
}

std::string describe_step(const Case& setup, double start, double dt) {
  if (std::isinf(dt)) return "not limited at the start";
  std::string text = fmt::format("{:.4g}{}", dt, setup.time.dt ? ", fixed" : " at the start");
  if (!setup.initial.from.empty() && !setup.time.dt) {
    return "at most " + text + ", before the velocity of initial.from is counted";
  }
  const double duration = duration_of(setup, start, dt);
  if (duration > 0 && duration < dt) {
    return fmt::format("at most {:.4g}, the whole run; {} {:.4g}", duration,
                       setup.time.dt ? "time.dt is" : "the limit at the start is", dt);
  }
  const double steps = duration > 0 ? std::ceil(duration / dt - 1e-6) : 0;
  if (std::isfinite(duration)) text += fmt::format("; {:.0f} steps of that size", steps);
  return text;
}

std::string describe_disk(const Case& setup, double start, double dt) {
  const std::size_t surfaces = surface_value_count(setup) * size_of(setup.output.precision);
  const auto each = static_cast<double>(snapshot_bytes(setup) + surfaces);
  const auto checkpoint = static_cast<double>(checkpoint_bytes(setup));
  const double end = start + duration_of(setup, start, dt);
  Case only_snapshots = setup;
  only_snapshots.slices.clear();
  only_snapshots.statistics.reset();
  const double first_output = Schedule(only_snapshots).next_target(start, start).time;
  double snapshots = start >= setup.output.start.value_or(start) ? 2 : 1;
  if (setup.output.interval && first_output < end) {
    snapshots += std::ceil((end - first_output) / *setup.output.interval - 1e-6);
  }
  // A third checkpoint is written before the oldest goes.
  const std::string checkpoints = fmt::format("3 checkpoints of {}", describe_bytes(checkpoint));
  if (each == 0) return fmt::format("up to {}: {}", describe_bytes(3 * checkpoint), checkpoints);
  if (std::isinf(snapshots)) {
    return fmt::format("{} for each snapshot, and {}", describe_bytes(each), checkpoints);
  }
  return fmt::format("up to {}: {:.0f} snapshots of {}, and {}",
                     describe_bytes(snapshots * each + 3 * checkpoint), snapshots,
                     describe_bytes(each), checkpoints);
}

// A GPU needs more than the CPU where it cuts tridiagonal systems into partitions.
std::string describe_memory(const Case& setup, int ranks) {
  const auto on_gpu = static_cast<double>(memory_needed(setup, true, ranks));
  const auto on_cpu = static_cast<double>(memory_needed(setup, false, ranks));
  const auto describe = [&](double bytes, const char* device) {
    return fmt::format("{} on {} {}, {:.0f} bytes a cell", describe_bytes(bytes),
                       ranks > 1 ? "each rank's" : "the", device,
                       bytes * ranks / static_cast<double>(setup.mesh.cell_count()));
  };
  if (on_gpu < 1.01 * on_cpu) return describe(on_gpu, "device");
  return describe(on_gpu, "GPU") + "; " + describe(on_cpu, "CPU");
}

void print_split(const Case& setup, int ranks, Log& log) {
  const Traffic traffic = traffic_per_step(setup, ranks);
  print("ranks", describe_split(setup, ranks));
  print("  traffic", fmt::format("{} in {} messages from each rank, every step",
                                 describe_bytes(traffic.bytes), traffic.messages));
  const auto percent = [&](Route route) { return 100 * modelled_efficiency(setup, ranks, route); };
  print("  model",
        fmt::format("{:.0f}% efficient on H100s over NVLink, {:.0f}% over a network of "
                    "25 GB/s, and {:.0f}% there without NCCL",
                    percent(Route::nvlink), percent(Route::network), percent(Route::through_host)));

  constexpr double good = 0.8;
  const Route route = wants_links() ? Route::network : Route::through_host;
  if (modelled_efficiency(setup, ranks, route) >= good) return;
  int most = 1;
  while (modelled_efficiency(setup, most + 1, route) >= good) ++most;
  log.warn(
      fmt::format("these slabs are thin for GPUs on a network: by the model in docs/parallel.md, "
                  "at most {} {} this mesh "
                  "{:.0f}% efficient",
                  most, most == 1 ? "rank keeps" : "ranks keep", 100 * good));
}

std::string describe_slice(const Case& setup, const Slice& slice) {
  const Mesh mesh = slice_mesh(setup.mesh, slice);
  std::string text = slice.name + " holds the cells at";
  for (int axis = 0; axis < 3; ++axis) {
    if (slice.cell[axis])
      text += fmt::format(" {} = {:.6g},", axis_names[axis], mesh.centres(axis)[0]);
  }
  return fmt::format("{} {} each time", text,
                     describe_bytes(static_cast<double>(frame_bytes(slice.output, mesh))));
}

struct CheckCommand {
  std::string case_name;
  std::vector<std::string> overrides;
  std::int64_t rank_count = 1;

  [[nodiscard]] ExitCode execute() const {
    if (rank_count < 1 || !std::in_range<int>(rank_count)) {
      throw InputError(fmt::format("--ranks: {} is no number of ranks", rank_count));
    }
    const int ranks = static_cast<int>(rank_count);
    Log log(Log::Console::warnings);
    const LoadedCase loaded = load_case(find_case_and_source(case_name), overrides);
    const Case& setup = loaded.setup;
    std::optional<EarlierFlow> source;
    if (!setup.initial.from.empty()) {
      source.emplace(setup, [&](const std::string& text) { log.warn(text); });
    }
    const double start = source ? source->start_time() : setup.initial.time.value_or(0);
    const auto [stable, accurate] = estimate_step(setup);
    const double dt =
        setup.time.dt.value_or(std::min(accurate, setup.time.max_dt.value_or(infinity)));
    const std::string memory = describe_memory(setup, ranks);
    const std::string disk = describe_disk(setup, start, dt);

    print("case", setup.title.empty() ? loaded.name : setup.title);
    print("mesh", describe_size(setup));
    for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
      print(fmt::format("  {}", axis_names[axis]), describe_axis(setup.mesh, axis));
    }
    for (const Body& body : setup.bodies) {
      const BodySummary summary = summarise_body(setup, body);
      for (const Fact& fact : describe_body(setup, body, summary, log))
        print(fact.label, fact.text);
      for (const Fact& fact :
           describe_motion(setup, body, start, start + duration_of(setup, start, dt), log))
        print(fact.label, fact.text);
    }
    for (const Fact& fact : describe_openings(setup)) print(fact.label, fact.text);
    if (source) print("start", fmt::format("{}, at t = {}", source->path().string(), start));
    if (ranks > 1) print_split(setup, ranks, log);
    print("memory", memory);
    print("disk", disk);
    print("Reynolds", describe_reynolds_numbers(setup));
    print("schemes", describe_schemes(setup));
    print("diffusion", describe_diffusion(setup));
    if (setup.statistics) {
      print("statistics", describe_bytes(static_cast<double>(statistics_file_bytes(setup))) +
                              (setup.statistics->interval ? ", and as much for each block" : ""));
    }
    for (const Slice& slice : setup.slices) print("slice", describe_slice(setup, slice));
    print("time step", describe_step(setup, start, dt));
    if (dt > stable) {
      log.warn(fmt::format("time.dt is above {:.4g}, the stable step at the start", stable));
    }
    return ExitCode::finished;
  }
};

}  // namespace

Command check_command() {
  const auto given = std::make_shared<CheckCommand>();
  return {
      "check",
      "Check a case, and show its mesh, bodies, memory, disk and time step",
      {case_option(given->case_name),
       set_option(given->overrides),
       {"--ranks", "N", "Show the case as split among N ranks (default: 1)", &given->rank_count}},
      [given] { return given->execute(); }};
}

}  // namespace squall

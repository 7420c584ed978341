// squall check: what a case will take, found with no GPU and without writing a file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "app/common_options.hpp"
#include "app/describe.hpp"
#include "app/describe_bodies.hpp"
#include "app/environment.hpp"
#include "app/log.hpp"
#include "app/schedule.hpp"
#include "app/source_check.hpp"
#include "io/input/case_file.hpp"
#include "io/output/earlier_flow.hpp"
#include "io/output/slices.hpp"
#include "kernels/body_cell.hpp"
#include "solver/axes.hpp"
#include "solver/errors.hpp"
#include "solver/geometry/measures.hpp"
#include "solver/statistics/extent.hpp"
#include "solver/traffic.hpp"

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
double span_of(const Case& flow, double start, double dt) {
  const double by_steps = flow.time.steps ? static_cast<double>(*flow.time.steps) * dt : infinity;
  return std::min(flow.time.end.value_or(infinity) - start, by_steps);
}

std::string describe_step(const Case& flow, double start, double dt) {
  if (std::isinf(dt)) return "not limited at the start";
  std::string text = fmt::format("{:.4g}{}", dt, flow.time.dt ? ", fixed" : " at the start");
  if (!flow.initial.from.empty() && !flow.time.dt) {
    return "at most " + text + ", before the velocity of initial.from is counted";
  }
  const double span = span_of(flow, start, dt);
  if (span > 0 && span < dt) {
    return fmt::format("at most {:.4g}, the whole run; {} {:.4g}", span,
                       flow.time.dt ? "time.dt is" : "the limit at the start is", dt);
  }
  const double steps = span > 0 ? std::ceil(span / dt - 1e-6) : 0;
  if (std::isfinite(span)) text += fmt::format("; {:.0f} steps of that size", steps);
  return text;
}

std::string describe_disk(const Case& flow, double start, double dt) {
  const auto each = static_cast<double>(snapshot_bytes(flow));
  const auto checkpoint = static_cast<double>(checkpoint_bytes(flow));
  const double end = start + span_of(flow, start, dt);
  Case only_snapshots = flow;
  only_snapshots.slices.clear();
  only_snapshots.statistics.reset();
  const double first_output = Schedule(only_snapshots).next_target(start, start).time;
  double snapshots = start >= flow.output.start.value_or(start) ? 2 : 1;
  if (flow.output.interval && first_output < end) {
    snapshots += std::ceil((end - first_output) / *flow.output.interval - 1e-6);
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

// The cells in and beside a body are listed, on the ranks whose slabs it reaches into.
double memory_for_body(const Case& flow, const BodySurvey& survey, int ranks) {
  const Axes axes(flow);
  const double layers = std::max(survey.cells[axes.user[slab_axis]], 1);
  const double share = std::min(Slab(axes, 0, ranks).planes / layers, 1.0);
  return share *
         static_cast<double>(survey.listed_cells * (sizeof(BodyCell) + sizeof(std::int64_t)));
}

void print_split(const Case& flow, int ranks, Log& log) {
  const Traffic traffic = traffic_per_step(flow, ranks);
  print("ranks", describe_split(flow, ranks));
  print("  traffic", fmt::format("{} in {} messages from each rank, every step",
                                 describe_bytes(traffic.bytes), traffic.messages));
  print("  model", fmt::format("{:.0f}% efficient on H100s over 25 GB/s links; {:.0f}% with "
                               "a CUDA-aware MPI",
                               100 * modelled_efficiency(flow, ranks, Route::through_host),
                               100 * modelled_efficiency(flow, ranks, Route::direct)));

  constexpr double good = 0.8;
  // Only a job can ask its MPI library what it takes.
  const Route route = gpu_direct_setting().value_or(false) ? Route::direct : Route::through_host;
  if (modelled_efficiency(flow, ranks, route) >= good) return;
  int most = 1;
  while (modelled_efficiency(flow, most + 1, route) >= good) ++most;
  log.warn(fmt::format(
      "these slabs are thin for GPUs: by the model in docs/parallel.md, at most {} {} this mesh "
      "{:.0f}% efficient",
      most, most == 1 ? "rank keeps" : "ranks keep", 100 * good));
}

std::string describe_slice(const Case& flow, const Slice& slice) {
  const Mesh mesh = slice_mesh(flow.mesh, slice);
  std::string text = slice.name + " holds the cells at";
  for (int axis = 0; axis < 3; ++axis) {
    if (slice.cell[axis])
      text += fmt::format(" {} = {:.6g},", axis_names[axis], mesh.centres(axis)[0]);
  }
  return fmt::format("{} {} each time", text,
                     describe_bytes(static_cast<double>(frame_bytes(slice.output, mesh))));
}

class CheckCommand : public Command {
 public:
  CheckCommand()
      : Command("check", "Check a case, and show its mesh, bodies, memory, disk and time step") {}

  std::vector<Option> options() override {
    return {case_option(case_),
            set_option(overrides_),
            {"--ranks", "N", "Show the case as split among N ranks (default: 1)", &ranks_}};
  }

  ExitCode execute() override {
    if (ranks_ < 1 || !std::in_range<int>(ranks_)) {
      throw InputError(fmt::format("--ranks: {} is no number of ranks", ranks_));
    }
    const int ranks = static_cast<int>(ranks_);
    Log log(Log::Console::warnings);
    const LoadedCase loaded = load_case(find_case_and_source(case_), overrides_);
    const Case& flow = loaded.flow;
    std::optional<EarlierFlow> source;
    if (!flow.initial.from.empty()) {
      source.emplace(flow, [&](const std::string& text) { log.warn(text); });
    }
    const double start = source ? source->start_time() : flow.initial.time.value_or(0);
    const auto [stable, accurate] = estimate_step(flow);
    const double dt =
        flow.time.dt.value_or(std::min(accurate, flow.time.max_dt.value_or(infinity)));
    auto memory = static_cast<double>(memory_needed(flow, ranks));
    const std::string disk = describe_disk(flow, start, dt);

    print("case", flow.title.empty() ? loaded.name : flow.title);
    print("mesh", describe_size(flow));
    for (int axis = 0; axis < flow.mesh.dimensions; ++axis) {
      print(fmt::format("  {}", axis_names[axis]), describe_axis(flow.mesh, axis));
    }
    for (const Body& body : flow.bodies) {
      const BodySurvey survey = survey_body(flow, body);
      for (const Fact& fact : describe_body(flow, body, survey, log)) print(fact.label, fact.text);
      memory += memory_for_body(flow, survey, ranks);
    }
    if (source) print("start", fmt::format("{}, at t = {}", source->path().string(), start));
    if (ranks > 1) print_split(flow, ranks, log);
    print("memory", fmt::format("{} on {} device, {:.0f} bytes a cell", describe_bytes(memory),
                                ranks > 1 ? "each rank's" : "the",
                                memory * ranks / static_cast<double>(flow.mesh.cell_count())));
    print("disk", disk);
    print("diffusion", describe_diffusion(flow));
    if (flow.statistics) {
      print("statistics", describe_bytes(static_cast<double>(statistics_file_bytes(flow))) +
                              (flow.statistics->interval ? ", and as much for each block" : ""));
    }
    for (const Slice& slice : flow.slices) print("slice", describe_slice(flow, slice));
    print("time step", describe_step(flow, start, dt));
    if (dt > stable) {
      log.warn(fmt::format("time.dt is above {:.4g}, the stable step at the start", stable));
    }
    return ExitCode::finished;
  }

 private:
  std::string case_;
  std::vector<std::string> overrides_;
  std::int64_t ranks_ = 1;
};

}  // namespace

std::unique_ptr<Command> check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace squall

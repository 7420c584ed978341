#include "app/run/run_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "app/cli/describe.hpp"
#include "app/cli/version.hpp"
#include "app/run/run_plan.hpp"
#include "app/run/run_to_end.hpp"
#include "io/folder/files.hpp"
#include "io/folder/folder_lock.hpp"
#include "io/folder/run_folder.hpp"
#include "io/output/run_output.hpp"
#include "io/restart/source_record.hpp"
#include "io/text/duration.hpp"
#include "solver/parallel/placement.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {

namespace {

// Half of the host memory that the solver leaves to this rank.
std::size_t output_memory(const Case& setup, const Device& device, Ranks& ranks) {
  const std::size_t free = open_cpu()->free_memory() / find_placement(ranks).ranks_on_node;
  return (free -
          (device.is_gpu() ? 0 : std::min(free, memory_needed(setup, false, ranks.size())))) /
         2;
}

Summary first_summary(const Case& setup, const Simulation& simulation, const Device& device,
                      const CheckpointHeader* from, Ranks& ranks) {
  Summary summary;
  summary.title = setup.title;
  summary.steps = simulation.step();
  summary.time = simulation.time();
  summary.device = device.name();
  summary.ranks = ranks.size();
  summary.cells = setup.mesh.cell_count();
  summary.bytes_per_cell = static_cast<double>(ranks.sum(simulation.bytes_allocated())) /
                           static_cast<double>(summary.cells);
  summary.version = version();
  if (from != nullptr) {
    summary.checkpoint_step = from->moment.step;
    summary.wall_seconds = from->progress.at("wall_seconds");
  }
  return summary;
}

// Up to a ratio of about 8, memory and not arithmetic sets the speed in double precision too.
void note_slow_double(const Case& setup, const Device& device, Log& log) {
  const int ratio = device.single_to_double_rate();
  if (setup.precision != Precision::float64 || ratio <= 8) return;
  log.info(fmt::format(
      "this GPU's arithmetic is {} times as fast in single precision. By a model, "
      "solver.precision = \"single\" makes a step on such cards 2 to 6 times as fast: see "
      "docs/performance.md",
      ratio));
}

void log_the_end(const Summary& summary, const RunFolder& folder, Log& log) {
  log.info(fmt::format(
      "{} ({}) at step {}, t = {:.9g}, after {}; {} {}", name_of(summary.status),
      summary.stop_reason, summary.steps, summary.time, format_duration(summary.wall_seconds),
      summary.status == Status::stopped ? "the same command continues from the checkpoint in"
                                        : "the results are in",
      folder.root().string()));
}

// The source enters the physics by its content. One that a run of Squall 0.1.0 started from, and
// that could not be recognised, stays a path.
LoadedCase as_stored(LoadedCase loaded, const std::optional<SourceRecord>& source) {
  const std::string& path = loaded.setup.initial.from;
  if (!path.empty()) loaded.physics[source_key] = source ? source->content : path;
  return loaded;
}

// A folder on each node's own disk would otherwise fail only at the first snapshot.
void require_shared(const RunFolder& folder) {
  if (std::filesystem::exists(folder.manifest())) return;
  throw std::runtime_error(folder.root().string() +
                           " is not the folder that rank 0 sees; choose one with -o on a file "
                           "system that all nodes share");
}

}  // namespace

std::unique_ptr<Simulation> begin_simulation(
    const Case& setup, const Checkpoint* checkpoint, Device& device, Log& log, Ranks& ranks,
    const std::function<void(const EarlierFlow&)>& on_source) {
  std::unique_ptr<Simulation> simulation;
  if (checkpoint != nullptr) {
    simulation = make_simulation(with_stored_references(setup, *checkpoint), device, ranks);
    checkpoint->restore(*simulation, setup.precision);
  } else if (setup.initial.from.empty()) {
    simulation = make_simulation(setup, device, ranks);
    simulation->start();
  } else {
    const EarlierFlow source(setup, [&](const std::string& text) { log.warn(text); }, ranks);
    log.info("starting from " + source.description());
    simulation = source.start(device, ranks);
    if (on_source) on_source(source);
  }
  return simulation;
}

Summary run_case(const RunRequest& request, Device& device, Log& log, Ranks& ranks) {
  const Stopwatch wall;
  const Case& setup = request.loaded.setup;
  const RunFolder folder(request.folder);
  std::optional<FolderLock> lock;
  ranks.by_leader([&] { lock.emplace(folder.root()); });
  RunPlan plan = plan_run(request, folder, device, log, ranks);
  if (plan.finished) return *plan.finished;

  log.info(fmt::format("{}: {}", request.loaded.name, describe_size(setup)));
  note_slow_double(setup, device, log);
  if (ranks.size() > 1) log.info(describe_split(setup, ranks.size()));
  log.info("the Reynolds number is " + describe_reynolds_numbers(setup));
  log.info(describe_schemes(setup));
  for (const Fact& fact : describe_openings(setup)) log.info(fact.text);
  log.info("diffusion is " + describe_diffusion(setup));
  if (setup.statistics && setup.time.end && setup.statistics->start >= *setup.time.end) {
    log.warn("statistics.start is not before time.end, so this run gathers no statistics");
  }
  ranks.by_leader([&] { warn_of_bodies(setup, log); });
  // The pool comes first, to fill while the solver sets itself up.
  const auto pool =
      make_output_pool(setup, device, output_memory(setup, device, ranks), ranks.size());
  const auto note_source = [&](const EarlierFlow& source) {
    ranks.by_leader([&] {
      plan.source = record_source(setup.initial.from, source.path(), source.file(), folder);
    });
  };
  const auto simulation =
      begin_simulation(setup, plan.checkpoint.get(), device, log, ranks, note_source);
  const LoadedCase loaded = as_stored(request.loaded, plan.source);
  const CheckpointHeader* from = plan.checkpoint ? &plan.checkpoint->header() : nullptr;
  TimeLoop loop(setup, *simulation, from != nullptr ? from->progress : StateNumbers{}, ranks);
  const Summary summary = first_summary(setup, *simulation, device, from, ranks);

  // Nothing has been written so far.
  ranks.by_leader([&] {
    std::filesystem::create_directories(folder.root());
    lock->claim();
    if (plan.replaces) folder.clear();
    // A run that had no checkpoint starts again, and its report would show results that are gone.
    if (from == nullptr && std::filesystem::exists(folder.manifest())) remove_report(folder.root());
    folder.adopt(loaded, plan.source);
    log.open_file(folder.log());
    // Before the results are cut back, so that they never pass for finished.
    replace_file(folder.summary(), to_json(summary));
  });
  ranks.together([&] { require_shared(folder); });
  if (from != nullptr && !setup.bodies.empty() && !has_cut_cells(from->state)) {
    log.info("the stored run had its bodies by an earlier method; it goes on with cut cells");
    if (from->state.contains(statistics_start_key) && has_mixed_averages(setup, from->state)) {
      log.info("its averages counted the inside of bodies; new ones begin here");
    }
  }
  RunOutput output(folder, loaded, summary.version, from, *pool, ranks);
  plan.checkpoint.reset();  // an open file would keep its room on the disk once removed

  Summary last = run_to_end({request, *simulation, loop, output, summary, wall}, log, ranks);
  log_the_end(last, folder, log);
  return last;
}

}  // namespace squall

#include "app/sweep/sweep_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>

#include "app/cli/describe.hpp"
#include "app/run/run_plan.hpp"
#include "app/run/source_check.hpp"
#include "io/restart/earlier_flow.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

void refuse_foreign_files(const SweepFolder& folder) {
  if (fs::exists(folder.root()) && !fs::is_directory(folder.root())) {
    throw InputError(folder.root().string() + " is not a folder; choose another with -o");
  }
  for (const fs::path& file : {folder.list(), folder.table(), folder.log()}) {
    // The order matters, since another task may be starting: its list comes before its other files.
    if (!fs::exists(file)) continue;
    if (folder.read_list()) return;
    throw InputError(
        fmt::format("the sweep would replace {}, which Squall did not write; move it away, or "
                    "choose another folder with -o",
                    file.string()));
  }
}

// What a run would find only as it starts.
void check_start(const Case& setup, const Device& device) {
  if (const std::size_t bytes = memory_needed(setup, device.is_gpu());
      bytes > device.free_memory()) {
    throw InputError(fmt::format("it needs {} of memory, but {} has {} free",
                                 describe_bytes(static_cast<double>(bytes)), device.name(),
                                 describe_bytes(static_cast<double>(device.free_memory()))));
  }
  if (setup.initial.from.empty()) return;
  const EarlierFlow source(setup, [](const std::string& /*left to the run*/) {});
}

bool would_diverge_again(const RunRequest& run, const RunFolder& folder) {
  const std::optional<Summary> earlier = read_summary(folder.summary());
  if (!earlier || earlier->status != Status::diverged) return false;
  std::ifstream saved(folder.saved_case());
  return std::string(std::istreambuf_iterator<char>(saved), {}) == run.loaded.text;
}

void plan_case(SweepPlan& plan, const Variant& variant, const RunRequest& run, Device& device,
               Log& log) {
  const RunFolder folder(run.folder);
  Log unheard(Log::Console::warnings);
  const RunPlan next = plan_run(run, folder, device, unheard);
  if (next.finished) {
    ++plan.finished;
  } else if (!next.replaces && would_diverge_again(run, folder)) {
    ++plan.diverged;
    log.warn(
        variant.directory() +
        " diverged before; a change such as a lower time.cfl retries it, if the command leaves "
        "out the finished cases or has --overwrite");
  } else {
    if (!next.checkpoint) check_start(run.loaded.setup, device);
    plan.jobs.push_back({&variant, demand_of(run.loaded.setup, device), next.replaces});
  }
}

// Whether its folder holds the physics that this command would compute from its values.
bool is_same_physics(const SweepRequest& request, const Variant& earlier, const Manifest& manifest,
                     Device& device) {
  try {
    const RunRequest run = request.run_of(earlier);
    if (!other_physics(manifest.physics, run.loaded).empty()) return false;
    return check_source(run.loaded.setup, RunFolder(run.folder), device).likeness !=
           Likeness::other;
  } catch (const InputError&) {
    return false;
  }
}

// Whether a case of an earlier command, which this one does not name, stays in the table.
bool keeps_its_row(const SweepRequest& request, const Variant& earlier, const Manifest& manifest,
                   Device& device, Log& log) {
  if (!is_same_physics(request, earlier, manifest, device)) {
    log.warn(earlier.directory() + " is of other physics; its folder stays, but its row goes");
    return false;
  }
  const RunRequest run = request.run_of(earlier);
  const RunFolder folder(run.folder);
  const Summary summary = read_summary(folder.summary()).value_or(Summary{});
  const IdleSettings idle = idle_settings(run.loaded, folder, {summary.steps, summary.time});
  if (idle.keys.empty()) return true;
  // A retry of the cases that diverged keeps the others. A sweep that is computed anew does not.
  const bool stays = !run.overwrite && !run.fresh;
  log.warn(fmt::format("{} was computed with another {}; its folder stays, {}", earlier.directory(),
                       fmt::join(idle.keys, ", "),
                       stays ? "and so does its row" : "but its row goes"));
  return stays;
}

void list_cases(SweepPlan& plan, const SweepRequest& request, Device& device, Log& log) {
  plan.listed = request.variants;
  std::set<std::string> names;
  for (const Variant& variant : plan.listed) names.insert(variant.directory());
  for (const Variant& earlier : request.folder.read_list().value_or(std::vector<Variant>{})) {
    if (names.contains(earlier.directory())) continue;
    const auto manifest = read_manifest(RunFolder(request.folder.of(earlier)).manifest());
    if (!manifest) continue;
    if (keeps_its_row(request, earlier, *manifest, device, log)) {
      plan.listed.push_back(earlier);
    } else {
      plan.drops_rows = true;
    }
  }
}

void share_out_device(std::vector<Job>& jobs, const Capacity& capacity) {
  const auto size = [](const Job& job) { return static_cast<double>(job.demand.device_bytes); };
  std::ranges::sort(jobs, {}, [&](const Job& job) { return std::pair(-size(job), job.variant); });
  constexpr int crowd = 4;  // cases at once; a case that is more of the work ends up alone
  double total = 0;
  for (const Job& job : jobs) total += size(job);
  for (Job& job : jobs) {
    job.demand.threads = capacity.threads_for(job.demand, size(job) / total, jobs.size());
    job.shares_device = capacity.workers() >= crowd && crowd * size(job) <= total;
  }
}

}  // namespace

SweepPlan plan_sweep(const SweepRequest& request, Device& device, const Capacity& capacity,
                     Log& log) {
  refuse_foreign_files(request.folder);
  SweepPlan plan;
  for (std::size_t n = 0; n < request.variants.size(); ++n) {
    const Variant& variant = request.variants[n];
    try {
      // The cases of other tasks are checked too, so that a mistake stops the whole array.
      const RunRequest run = request.run_of(variant);
      estimate_step(run.loaded.setup);
      if (request.share.takes(n)) plan_case(plan, variant, run, device, log);
    } catch (const InputError& error) {
      const std::string name =
          variant.place.empty() ? "case " + variant.directory() : variant.place;
      throw InputError(fmt::format("{}: {}", name, error.what()));
    }
  }
  share_out_device(plan.jobs, capacity);
  list_cases(plan, request, device, log);
  return plan;
}

}  // namespace squall

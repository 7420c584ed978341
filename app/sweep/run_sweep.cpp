// Runs the cases of a sweep side by side, and keeps its table up to date.
#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "app/cli/version.hpp"
#include "app/cluster/device_choice.hpp"
#include "app/cluster/environment.hpp"
#include "app/run/run_case.hpp"
#include "app/sweep/sweep.hpp"
#include "app/sweep/sweep_plan.hpp"
#include "io/folder/files.hpp"
#include "io/folder/folder_lock.hpp"
#include "io/folder/run_folder.hpp"

namespace squall {
namespace {

// Hands jobs to worker threads, in order, as room for them comes free.
class Dispatcher {
 public:
  // Returns false if no further job should start. It is called with the job's OpenMP threads set,
  // and with the number of the worker, which is always on the same thread.
  using Work = std::function<bool(const Job&, int worker)>;

  Dispatcher(std::span<const Job> jobs, const Resources& room) : waiting_(jobs), room_(room) {}

  // A job too large for the room runs alone. If `work` throws, the jobs in hand are completed and
  // the first error is thrown here.
  void run(int workers, const Work& work);

 private:
  void serve(const Work& work, int worker) noexcept;
  const Job* take();
  void give_back(const Job& job, bool go_on, const std::exception_ptr& error);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::span<const Job> waiting_;
  Resources room_;
  Resources in_use_{.threads = 0};
  std::exception_ptr error_;
};

void Dispatcher::run(int workers, const Work& work) {
  if (omp_get_proc_bind() == omp_proc_bind_false) {
    // OpenMP keeps a team ready for each thread of our own; a nested team is made at every loop.
    std::vector<std::jthread> threads(workers);
    for (int n = 0; n < workers; ++n) threads[n] = std::jthread([&, n] { serve(work, n); });
  } else {
    // Under OMP_PROC_BIND, threads of our own would all be bound to the first core.
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(workers) proc_bind(spread)
    serve(work, omp_get_thread_num());
  }
  if (error_) std::rethrow_exception(error_);
}

void Dispatcher::serve(const Work& work, int worker) noexcept {
  while (const Job* job = take()) {
    omp_set_num_threads(job->demand.threads);
    try {
      give_back(*job, work(*job, worker), nullptr);
    } catch (...) {
      give_back(*job, false, std::current_exception());
    }
  }
}

const Job* Dispatcher::take() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    if (waiting_.empty() || in_use_.threads == 0) return true;
    Resources with_next = in_use_;
    return (with_next += waiting_.front().demand).fit_in(room_);
  });
  if (waiting_.empty()) return nullptr;
  const Job* job = &waiting_.front();
  waiting_ = waiting_.subspan(1);
  in_use_ += job->demand;
  changed_.notify_all();  // the next job may fit too
  return job;
}

void Dispatcher::give_back(const Job& job, bool go_on, const std::exception_ptr& error) {
  const std::scoped_lock lock(mutex_);
  in_use_ -= job.demand;
  if (!go_on) waiting_ = {};
  if (!error_) error_ = error;
  changed_.notify_all();
}

// Before any case starts. Left for its turn, an old run could pass for a result after a stop.
void clear_replaced_runs(const SweepRequest& request, const SweepPlan& plan) {
  const bool may_replace = request.common.overwrite || request.common.fresh;
  if (plan.drops_rows || (may_replace && !plan.jobs.empty())) remove_report(request.folder.root());
  for (const Job& job : plan.jobs) {
    if (!job.replaces) continue;
    const RunFolder folder(request.folder.of(*job.variant));
    FolderLock lock(folder.root());
    lock.claim();
    folder.clear();
  }
}

// A run that fails to start writes nothing, but the table of every task must show it.
void record_failure_to_start(const RunRequest& run, const std::string& error) {
  const RunFolder folder(run.folder);
  if (!folder.files().empty()) return;
  FolderLock lock(folder.root());
  std::filesystem::create_directories(folder.root());
  lock.claim();
  folder.adopt(run.loaded);
  Summary summary;
  summary.title = run.loaded.setup.title;
  summary.status = Status::failed;
  summary.error = error;
  summary.version = version();
  replace_file(folder.summary(), to_json(summary));
}

// A worker keeps its device from case to case, and so its stream keeps its own queue on the GPU.
struct Worker {
  std::string choice;  // as --device
  std::unique_ptr<Device> device;
};

Summary run_on_record(const RunRequest& run, bool shares_device, Worker& worker) {
  try {
    Log log(Log::Console::warnings);
    if (!worker.device) worker.device = open_device(worker.choice).device;
    worker.device->set_shares_device(shares_device);
    log.info(fmt::format("squall {} on {}, in a sweep", version(), worker.device->name()));
    return run_case(run, *worker.device, log);
  } catch (const std::exception& error) {
    record_failure_to_start(run, error.what());
    throw;
  }
}

// The code is the one with which `squall run` would have ended.
Outcome attempt(const SweepRequest& request, const Job& job, Worker& worker) {
  try {
    const Summary end = run_on_record(request.run_of(*job.variant), job.shares_device, worker);
    return {end.status == Status::stopped ? ExitCode::stopped_early : ExitCode::finished,
            fmt::format("{} ({}) at step {}, t = {:.6g}", name_of(end.status), end.stop_reason,
                        end.steps, end.time)};
  } catch (const std::exception& error) {
    return outcome_of(error);
  }
}

// Tells the user how the cases end, and keeps the table fresh. Any thread may add().
class SweepProgress {
 public:
  SweepProgress(const SweepFolder& folder, const SweepPlan& plan, Log& log)
      : folder_(folder),
        plan_(plan),
        log_(log),
        total_(plan.finished + plan.diverged + plan.jobs.size()),
        finished_(plan.finished),
        failed_(plan.diverged) {
    write_table();
  }

  void add(const Variant& variant, const Outcome& outcome) {
    const std::scoped_lock lock(mutex_);
    const std::string line = fmt::format("{}: {}", variant.directory(), outcome.text);
    if (outcome.code == ExitCode::finished) {
      log_.info(fmt::format("[{}/{}] {}", ++finished_ + failed_, total_, line));
    } else if (outcome.code == ExitCode::stopped_early) {
      log_.info(line);
    } else {
      ++failed_;
      machine_failed_ |= outcome.code == ExitCode::machine_failed;
      log_.warn(line);
    }
    if (since_table_.seconds() > table_period_) write_table();
  }

  ExitCode close() {
    write_table();
    const std::size_t left = total_ - finished_ - failed_;
    log_.info(fmt::format("{} of {} cases finished and {} failed; the table is {}", finished_,
                          total_, failed_, folder_.table().string()));
    if (left > 0) {
      log_.info(fmt::format("stopped with {} to go; the same command continues", left));
      return ExitCode::stopped_early;
    }
    if (machine_failed_) return ExitCode::machine_failed;
    return failed_ > 0 ? ExitCode::checks_failed : ExitCode::finished;
  }

 private:
  // However long the table, writing it takes a small part of the time.
  void write_table() {
    const Stopwatch writing;
    folder_.write_table(plan_.listed);
    table_period_ = std::max(10.0, 100 * writing.seconds());
    since_table_ = {};
  }

  const SweepFolder& folder_;
  const SweepPlan& plan_;
  Log& log_;
  std::mutex mutex_;
  std::size_t total_;
  std::size_t finished_;
  std::size_t failed_;
  bool machine_failed_ = false;
  Stopwatch since_table_;
  double table_period_ = 0;
};

}  // namespace

ExitCode run_sweep(const SweepRequest& request, const std::string& device, int workers, Log& log) {
  widen_gpu_queues();
  const ChosenDevice chosen = open_device(device);
  log.info(fmt::format("squall {} on {}", version(), chosen.description));
  const Capacity capacity(*chosen.device, workers);
  const SweepPlan plan = plan_sweep(request, *chosen.device, capacity, log);
  workers = std::min(capacity.workers(), static_cast<int>(plan.jobs.size()));
  log.info(fmt::format("{} cases; task {}/{} has {} to run, up to {} at once",
                       request.variants.size(), request.share.index, request.share.count,
                       plan.jobs.size(), workers));

  // Nothing has been written so far.
  catch_stop_signals();
  clear_replaced_runs(request, plan);
  std::filesystem::create_directories(request.folder.root());
  request.folder.write_list(plan.listed);
  log.open_file(request.folder.log());
  SweepProgress progress(request.folder, plan, log);

  std::vector<Worker> team(std::max(workers, 1));
  for (Worker& worker : team) worker.choice = chosen.device->is_gpu() ? device : "cpu";
  Dispatcher(plan.jobs, capacity.all()).run(std::max(workers, 1), [&](const Job& job, int worker) {
    const Outcome outcome = attempt(request, job, team[worker]);
    progress.add(*job.variant, outcome);
    return outcome.code != ExitCode::stopped_early && caught_signal().empty() &&
           !request.common.budget.is_spent(0);
  });
  return progress.close();
}

}  // namespace squall

#include "app/run/run_to_end.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "app/cli/exit_code.hpp"
#include "app/cluster/signals.hpp"
#include "app/run/progress.hpp"

namespace squall {
namespace {

// What a rank learns by itself, from its clock, a signal or its writer. All act on what any learns.
struct News {
  std::array<char, 16> reason_to_stop{};
  bool checkpoint_is_due = false;
  bool flush_is_due = false;
  bool write_failed = false;

  [[nodiscard]] bool stops() const { return reason_to_stop[0] != '\0'; }
  void merge(const News& other) {
    if (!stops()) reason_to_stop = other.reason_to_stop;
    checkpoint_is_due |= other.checkpoint_is_due;
    flush_is_due |= other.flush_is_due;
    write_failed |= other.write_failed;
  }
};

class Run {
 public:
  Run(const ReadyRun& ready, Log& log, Ranks& ranks)
      : setup_(ready.request.loaded.setup),
        budget_(ready.request.budget),
        simulation_(ready.simulation),
        loop_(ready.loop),
        output_(ready.output),
        log_(log),
        ranks_(ranks),
        summary_(ready.summary),
        earlier_seconds_(summary_.wall_seconds),
        wall_(ready.wall) {}

  Summary complete() {
    try {
      ranks_.guarded([&] { step_to_the_end(); });
      output_.drain();
      output_.close(summary());
      return summary();
    } catch (const std::exception& error) {
      record_failure(error);
      throw;
    }
  }

 private:
  void step_to_the_end() {
    Progress progress(setup_, {simulation_.step(), simulation_.time()}, log_);
    save_what_is_due();
    flush();
    log_.info(fmt::format("stepping, after {:.1f} s of set-up", wall_.seconds()));
    News news = share_news(caught_signal());
    while (!loop_.is_finished() && !news.stops()) {
      if (news.write_failed) output_.drain();  // throws the cause
      if (news.checkpoint_is_due) save_checkpoint();
      loop_.advance();
      save_what_is_due();
      progress.update({simulation_.step(), simulation_.time()});
      news = share_news(reason_to_stop());
      if (news.flush_is_due) flush();
    }
    if (setup_.checkpoint_seconds || !loop_.is_finished()) save_checkpoint();
    summary_.status = loop_.is_finished() ? Status::finished : Status::stopped;
    summary_.stop_reason = loop_.is_finished() ? loop_.reason() : news.reason_to_stop.data();
  }

  News share_news(std::string_view reason_to_stop) {
    const std::optional<double>& period = setup_.checkpoint_seconds;
    News mine{.checkpoint_is_due = period && since_checkpoint_.seconds() >= *period,
              .flush_is_due = since_flush_.seconds() >= 1,
              .write_failed = output_.has_failed()};
    reason_to_stop.copy(mine.reason_to_stop.data(), mine.reason_to_stop.size() - 1);
    return ranks_.merged(mine);
  }

  void flush() {
    since_flush_ = {};
    output_.flush(summary());
  }

  [[nodiscard]] std::string_view reason_to_stop() const {
    if (!caught_signal().empty()) return caught_signal();
    const double seconds_to_stop = loop_.seconds_per_advance() + output_.seconds_to_stop();
    return budget_.is_spent(seconds_to_stop) ? "wall_time" : "";
  }

  void save_what_is_due() {
    if (!loop_.row().empty()) output_.add_row(loop_.row());
    const Due& due = loop_.due();
    const Stopwatch waited;
    if (due.snapshot) output_.add_snapshot(simulation_);
    for (std::size_t n = 0; n < due.slices.size(); ++n) {
      if (due.slices[n]) output_.add_slice(simulation_, n);
    }
    if (due.block_end) output_.add_block(simulation_);
    // Whole fields of statistics would take five times as long as the snapshot.
    const bool are_small = setup_.statistics && setup_.statistics->axes != std::array<bool, 3>{};
    if (loop_.is_finished() || (due.snapshot && are_small)) output_.add_statistics(simulation_);
    summary_.output_wait_seconds += waited.seconds();
  }

  void save_checkpoint() {
    const Stopwatch waited;
    since_checkpoint_ = waited;
    StateNumbers progress = loop_.numbers();
    progress["wall_seconds"] = earlier_seconds_ + wall_.seconds();
    output_.add_checkpoint(simulation_, progress);
    flush();
    summary_.output_wait_seconds += waited.seconds();
  }

  void record_failure(const std::exception& error) {
    summary_.status =
        outcome_of(error).code == ExitCode::diverged ? Status::diverged : Status::failed;
    summary_.stop_reason.clear();
    summary_.error = error.what();
    const auto attempt = [&](const auto& action) {
      try {
        action();
      } catch (const std::exception& another) {
        if (summary_.error != another.what()) log_.warn(another.what());
      }
    };
    attempt([&] { output_.drain(); });
    log_.record("error: " + summary_.error);
    attempt([&] { output_.close(summary()); });
  }

  const Summary& summary() {
    summary_.steps = simulation_.step();
    summary_.time = simulation_.time();
    summary_.rate_of_change = loop_.rate_of_change();
    summary_.wall_seconds = earlier_seconds_ + wall_.seconds();
    if (const auto seconds = loop_.seconds_per_step()) {
      summary_.ns_per_cell_step = 1e9 * *seconds / static_cast<double>(summary_.cells);
    }
    summary_.final = output_.last_row();
    if (setup_.statistics) summary_.mean = simulation_.statistics()->column_means();
    return summary_;
  }

  const Case& setup_;
  const WallBudget& budget_;
  Simulation& simulation_;
  TimeLoop& loop_;
  RunOutput& output_;
  Log& log_;
  Ranks& ranks_;
  Summary summary_;
  double earlier_seconds_;
  Stopwatch wall_;
  Stopwatch since_flush_;
  Stopwatch since_checkpoint_;
};

}  // namespace

Summary run_to_end(const ReadyRun& run, Log& log, Ranks& ranks) {
  return Run(run, log, ranks).complete();
}

}  // namespace squall

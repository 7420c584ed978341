// The results of a run in progress. The solver's thread only copies them out of the device; a
// second thread writes them, in the order given, so that a checkpoint vouches for all before it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/case/case_file.hpp"
#include "io/folder/run_folder.hpp"
#include "io/hdf5/shared_file.hpp"
#include "io/output/column_fluctuations.hpp"
#include "io/output/monitor_file.hpp"
#include "io/output/snapshot_series.hpp"
#include "io/output/surface_files.hpp"
#include "io/output/writer_thread.hpp"
#include "io/restart/checkpoint.hpp"
#include "solver/statistics/statistics.hpp"

namespace squall {

// A pool that holds one rank's part of a snapshot or checkpoint, if `budget` bytes allow.
std::unique_ptr<BufferPool> make_output_pool(const Case& setup, const Device& device,
                                             std::size_t budget, int ranks);

// All ranks make the same calls. Each writes its part of the fields, and the leader all the rest.
class RunOutput {
 public:
  // Cuts the folder's results back to the checkpoint `from`, or to nothing if that is null.
  RunOutput(const RunFolder& folder, const LoadedCase& loaded, const std::string& version,
            const CheckpointHeader* from, BufferPool& pool, Ranks& ranks);

  // The add_ methods do nothing for a step that is already on record.
  void add_row(const std::vector<double>& values);
  // Notes the monitor's row, if the statistics have sampled the present state.
  void add_sample(Simulation& simulation);
  // With bodies, their surfaces too.
  void add_snapshot(Simulation& simulation);
  // `number` is the index in Case::slices.
  void add_slice(Simulation& simulation, std::size_t number);
  // Writes the averages so far, if there are any. A block or a checkpoint brings them up to date
  // too.
  void add_statistics(Simulation& simulation);
  // Writes the averages of the block of time that has just ended.
  void add_block(Simulation& simulation);
  // Throws Diverged unless the state is finite. `progress` comes back in CheckpointHeader.
  void add_checkpoint(Simulation& simulation, StateNumbers progress);

  // Queues the rows so far, the index and the summary for writing, and does not wait.
  void flush(Summary summary);
  // Whether this rank knows yet that a write has failed. Nothing is written after that.
  [[nodiscard]] bool has_failed() const { return writer_.has_failed(); }
  // Waits until all results are safe on the disk, or throws why they are not.
  void drain();
  // Writes the last summary. It comes after drain(), even one that threw.
  void close(Summary summary);

  // The last row, by column. Only the leader is sure to have it.
  [[nodiscard]] Columns last_row() const;
  // A generous guess at how long a checkpoint and drain() would take.
  [[nodiscard]] double seconds_to_stop() const;

 private:
  // How many numbered files there are, and the step of the last. Only the solver's thread uses it.
  struct Tally {
    std::string key;  // in a checkpoint's progress
    std::int64_t count = 0;
    std::int64_t step = -1;

    Tally(std::string name, const CheckpointHeader* from);
    void save(StateNumbers& progress) const;
  };
  // The snapshots, a slice or the blocks.
  struct Series : Tally {
    SeriesPlace place;
    std::string kind;
    Provenance run;
    std::unique_ptr<SnapshotSeries> files = nullptr;  // only the leader's jobs use it
  };
  // Copies part of a rank's block to the host, as Simulation::read().
  using Read = std::function<void(const ArrayInfo&, Precision, std::span<std::byte>, std::size_t)>;

  void add_series(std::string key, SeriesPlace place, std::string kind, const Mesh& mesh,
                  const CheckpointHeader* from);
  void add_frame(Simulation& simulation, const Slice& slice, Series& series);
  void add_surfaces(Simulation& simulation);
  void post_averages(Statistics& statistics, Averages which, SharedFile::Begin begin);
  void cut_back(const CheckpointHeader* from);
  void post(std::function<void()> job);
  void post_to_leader(std::function<void()> job);
  void post_series();
  void sync_series();
  void post_file(const Read& read, const FileContents& contents, SharedFile::Begin begin,
                 std::atomic<double>& seconds);
  void write_summary(Summary& summary);

  const RunFolder& folder_;
  const LoadedCase& loaded_;
  const Provenance run_;
  const std::vector<std::string> columns_;
  BufferPool& pool_;
  Ranks& ranks_;
  std::unique_ptr<const MonitorFile> monitor_;  // null except on the leader
  std::vector<Series> series_;                  // the snapshots, each slice, and then any blocks
  Tally surface_tally_;

  // Used only by the solver's thread.
  std::string unwritten_rows_;
  std::vector<std::vector<double>> unposted_samples_;
  std::vector<double> last_row_;
  std::optional<double> statistics_time_;  // the end of the averages that were last written
  StateNumbers earlier_progress_;          // it may count the files of a slice that is off for now
  // Used only by the writer's jobs.
  std::unique_ptr<SurfaceFiles> surfaces_;  // on the leader, if there are bodies
  ColumnFluctuations fluctuations_;         // likewise on the leader
  std::optional<std::int64_t> checkpoint_step_;
  // Shared by both threads: the longest that writing a file has taken, or 0.
  std::atomic<double> snapshot_seconds_ = 0;
  std::atomic<double> checkpoint_seconds_ = 0;

  JobQueue writer_;
};

}  // namespace squall

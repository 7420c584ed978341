#include "io/output/run_output.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "io/folder/files.hpp"
#include "io/output/slices.hpp"
#include "io/output/statistics_files.hpp"
#include "solver/case/axes.hpp"
#include "solver/diagnostics/monitor_columns.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {

namespace {

constexpr std::size_t alignment = 256;

Provenance provenance_of(const LoadedCase& loaded, const std::string& version) {
  const Case& setup = loaded.setup;
  return {setup.mesh,
          {setup.is_periodic(0), setup.is_periodic(1), setup.is_periodic(2)},
          loaded.text,
          version};
}

std::vector<std::string> column_names(const Case& setup) {
  std::vector<std::string> names;
  for (const MonitorColumn& column : monitor_columns(setup)) names.push_back(column.name);
  return names;
}

}  // namespace

std::unique_ptr<BufferPool> make_output_pool(const Case& setup, const Device& device,
                                             std::size_t budget, int ranks) {
  const Axes axes(setup);
  // No step waits for a checkpoint that comes only at a stop, so that one may pass in pieces.
  std::size_t checkpoint = checkpoint_bytes(setup);
  if (!setup.checkpoint_seconds) checkpoint = std::min(checkpoint, std::size_t{256 << 20} * ranks);
  const std::size_t file = std::max(snapshot_bytes(setup), checkpoint) / axes.cells[slab_axis] *
                           Slab(axes, 0, ranks).planes;
  const std::size_t wanted = file + file / 32 + 64 * alignment;  // the ends of blocks stay empty
  // Blocks are small enough that rounding up wastes little, and that pinning one holds up the
  // driver for a few milliseconds only. The longest row fits.
  const std::size_t suitable = std::clamp<std::size_t>(wanted / 16, 2 << 20, 32 << 20);
  const std::size_t longest_row =
      (setup.mesh.cells(0) + std::size_t{2}) * (setup.statistics ? 8 : 3) * sizeof(double);
  const std::size_t block = std::max(std::min(wanted, suitable), longest_row);
  const std::size_t blocks = std::min(wanted / block + 1, budget / block);
  return std::make_unique<BufferPool>(device, block, std::max<std::size_t>(blocks, 2));
}

RunOutput::RunOutput(const RunFolder& folder, const LoadedCase& loaded, const std::string& version,
                     const CheckpointHeader* from, BufferPool& pool, Ranks& ranks)
    : folder_(folder),
      loaded_(loaded),
      run_(provenance_of(loaded, version)),
      columns_(column_names(loaded.setup)),
      pool_(pool),
      ranks_(ranks),
      surface_tally_("surfaces", from),
      earlier_progress_(from != nullptr ? from->progress : StateNumbers{}),
      fluctuations_(columns_, loaded.setup.precision) {
  const Case& setup = loaded.setup;
  add_series("snapshot", {folder.snapshots(), folder.index()}, "snapshot", setup.mesh, from);
  for (const Slice& slice : setup.slices) {
    add_series("slice." + slice.name, folder.slice(slice.name), "slice",
               slice_mesh(setup.mesh, slice), from);
  }
  if (setup.statistics) {
    add_series("block", folder.blocks(), "statistics", averaged_mesh(setup),
               continues_statistics(from, setup) ? from : nullptr);
  }
  ranks.by_leader([&] { cut_back(from); });
  if (setup.bodies.empty()) return;
  post_to_leader([this, count = surface_tally_.count] {
    surfaces_ = std::make_unique<SurfaceFiles>(folder_, loaded_.setup, run_, count);
  });
}

RunOutput::Tally::Tally(std::string name, const CheckpointHeader* from) : key(std::move(name)) {
  if (from == nullptr || !from->progress.contains(key + "_count")) return;
  count = static_cast<std::int64_t>(from->progress.at(key + "_count"));
  step = static_cast<std::int64_t>(from->progress.at(key + "_step"));
}

void RunOutput::Tally::save(StateNumbers& progress) const {
  progress[key + "_count"] = static_cast<double>(count);
  progress[key + "_step"] = static_cast<double>(step);
}

void RunOutput::add_series(std::string key, SeriesPlace place, std::string kind, const Mesh& mesh,
                           const CheckpointHeader* from) {
  Series& series =
      series_.emplace_back(Series{{std::move(key), from}, std::move(place), std::move(kind), run_});
  series.run.mesh = mesh;
}

void RunOutput::cut_back(const CheckpointHeader* from) {
  monitor_ = std::make_unique<MonitorFile>(folder_.monitor(), columns_,
                                           from != nullptr ? from->moment.step : -1);
  last_row_ = monitor_->kept_row();
  make_way_for_statistics(folder_, loaded_.setup, from);
  for (Series& one : series_) {
    one.files = std::make_unique<SnapshotSeries>(one.place, one.kind, one.run, one.count);
  }
  if (from == nullptr) return;
  checkpoint_step_ = from->moment.step;
  if (continues_statistics(from, loaded_.setup)) fluctuations_.resume(*from, folder_.monitor());
  // Any newer checkpoint was damaged, and must not displace a good one from the two that are kept.
  for (const auto& [step, path] : numbered_files(folder_.checkpoints())) {
    if (step > from->moment.step) std::filesystem::remove(path);
  }
}

void RunOutput::add_row(const std::vector<double>& values) {
  if (!last_row_.empty() && last_row_.front() == values.front()) return;
  if (monitor_) unwritten_rows_ += monitor_->format(values);
  last_row_ = values;
}

void RunOutput::add_sample(Simulation& simulation) {
  const Statistics* statistics = simulation.statistics();
  if (statistics == nullptr || statistics->last_sample() != simulation.time()) return;
  unposted_samples_.push_back(simulation.monitor());
}

void RunOutput::add_snapshot(Simulation& simulation) {
  if (!loaded_.setup.bodies.empty()) add_surfaces(simulation);
  add_frame(simulation, {"", {}, loaded_.setup.output}, series_.front());
}

void RunOutput::add_surfaces(Simulation& simulation) {
  const Moment moment{simulation.step(), simulation.time()};
  if (std::exchange(surface_tally_.step, moment.step) == moment.step) return;
  // The job holds a block of the pool, so that a slow disk cannot make such jobs fill the memory.
  post_to_leader([this, number = surface_tally_.count++, moment, held = pool_.take(),
                  values = std::make_shared<const SurfaceValues>(simulation.surface_values())] {
    surfaces_->write_frame(number, moment, *values);
  });
}

void RunOutput::add_slice(Simulation& simulation, std::size_t number) {
  add_frame(simulation, loaded_.setup.slices[number], series_[1 + number]);
}

void RunOutput::add_frame(Simulation& simulation, const Slice& slice, Series& series) {
  const Moment moment{simulation.step(), simulation.time()};
  const std::vector<ArrayInfo> arrays = slice_arrays(loaded_.setup, slice, simulation);
  if (arrays.empty() || moment.step == series.step) return;
  const auto read = [&](const ArrayInfo& array, Precision precision, std::span<std::byte> data,
                        std::size_t first) {
    simulation.read(source_of(array, slice), precision, data, first);
  };
  const auto begin = [&series, number = series.count++, moment](const FileContents& contents) {
    return series.files->begin(number, moment, contents.arrays, contents.encoding);
  };
  series.step = moment.step;
  post_file(read,
            {.arrays = arrays, .encoding = {slice.output.precision, slice.output.compression}},
            begin, snapshot_seconds_);
}

void RunOutput::add_statistics(Simulation& simulation) {
  Statistics* statistics = simulation.statistics();
  if (statistics == nullptr) return;
  const std::optional<Period> whole = statistics->period(Averages::total);
  if (!whole || std::exchange(statistics_time_, whole->to) == whole->to) return;
  std::shared_ptr<const SurfaceValues> surface_means;
  if (const std::optional<Period> period = statistics->period(Averages::surfaces)) {
    surface_means = std::make_shared<const SurfaceValues>(statistics->surface_means());
    post_to_leader([this, step = simulation.step(), period = *period, surface_means] {
      surfaces_->write_means(step, period, *surface_means);
    });
  }
  for (const Averages which : {Averages::total, Averages::spectra}) {
    const std::optional<Period> period = statistics->period(which);
    if (!period) continue;
    const StatisticsHeader header{simulation.step(), *period, statistics->column_means(),
                                  surface_means};
    post_averages(*statistics, which, [this, which, header](const FileContents& contents) {
      return begin_statistics(folder_, loaded_.setup, series_.back().run, which, header, contents);
    });
  }
}

void RunOutput::add_block(Simulation& simulation) {
  const std::optional<Period> period = simulation.statistics()->period(Averages::block);
  if (!period) return;
  add_statistics(simulation);
  Series& series = series_.back();
  series.step = simulation.step();
  post_averages(*simulation.statistics(), Averages::block,
                [this, &series, number = series.count++, period = *period,
                 moment = Moment{series.step, period->to}](const FileContents& contents) {
                  auto file =
                      series.files->begin(number, moment, contents.arrays, contents.encoding);
                  write_period(file->file(), loaded_.setup, period);
                  return file;
                });
}

void RunOutput::post_averages(Statistics& statistics, Averages which, SharedFile::Begin begin) {
  const auto read = [&](const ArrayInfo& array, Precision /*always double*/,
                        std::span<std::byte> data,
                        std::size_t first) { statistics.read(which, array, data, first); };
  post_file(read, {.arrays = statistics.arrays(which), .encoding = {}}, std::move(begin),
            snapshot_seconds_);
}

void RunOutput::add_checkpoint(Simulation& simulation, StateNumbers progress) {
  simulation.monitor();  // for its check that the state is finite
  add_statistics(simulation);
  for (const Series& series : series_) series.save(progress);
  if (!loaded_.setup.bodies.empty()) surface_tally_.save(progress);
  progress.insert(earlier_progress_.begin(), earlier_progress_.end());
  const CheckpointHeader header{run_,
                                {simulation.step(), simulation.time()},
                                loaded_.physics,
                                simulation.state_numbers(),
                                std::move(progress),
                                {}};
  const auto begin = [this, header](const FileContents& contents) {
    sync_series();
    CheckpointHeader whole = header;
    fluctuations_.save(whole);
    return begin_checkpoint(folder_.checkpoints(), std::move(whole), contents.arrays,
                            contents.encoding);
  };
  post_series();
  post_file(std::bind_front(&Simulation::read, &simulation),
            {.arrays = simulation.state_arrays(),
             .encoding = {.precision = loaded_.setup.precision},
             .has_checksums = true},
            begin, checkpoint_seconds_);
  post([this, step = header.moment.step] { checkpoint_step_ = step; });
}

void RunOutput::flush(Summary summary) {
  post_series();
  post_to_leader([this, summary = std::move(summary)]() mutable { write_summary(summary); });
}

void RunOutput::drain() {
  post_series();
  post_to_leader([this] { sync_series(); });
  ranks_.together([&] { writer_.drain(); });
}

void RunOutput::close(Summary summary) {
  ranks_.by_leader([&] { write_summary(summary); });
}

Columns RunOutput::last_row() const {
  Columns row;
  row.reserve(last_row_.size());
  for (std::size_t n = 0; n < last_row_.size(); ++n) row.emplace_back(columns_[n], last_row_[n]);
  return row;
}

double RunOutput::seconds_to_stop() const {
  const auto guess = [](double measured, std::size_t bytes) {
    constexpr double slow_disk = 100e6;  // bytes a second
    return measured > 0 ? measured : static_cast<double>(bytes) / slow_disk;
  };
  // One snapshot may be in the pool, and another fall due in the next steps.
  return 2 * (guess(snapshot_seconds_, snapshot_bytes(loaded_.setup)) +
              guess(checkpoint_seconds_, checkpoint_bytes(loaded_.setup)));
}

// The writers of all ranks do the same jobs, and all stop at the same one.
void RunOutput::post(std::function<void()> job) {
  writer_.post([this, job = std::move(job)] { ranks_.background().guarded(job); });
}

void RunOutput::post_to_leader(std::function<void()> job) {
  post([this, job = std::move(job)] { ranks_.background().by_leader(job); });
}

void RunOutput::post_series() {
  post_to_leader([this, rows = std::exchange(unwritten_rows_, {}),
                  samples = std::exchange(unposted_samples_, {})] {
    for (const std::vector<double>& sample : samples) fluctuations_.add(sample);
    monitor_->append(rows);
    for (const Series& series : series_) series.files->update_index();
    if (surfaces_) surfaces_->update_index();
  });
}

void RunOutput::sync_series() {
  monitor_->sync();
  for (const Series& series : series_) series.files->sync();
  if (surfaces_) surfaces_->sync();
  for (const auto& path :
       {folder_.statistics(), folder_.statistics_index(),
        for_older_reader(folder_.statistics_index()), folder_.profiles(), folder_.spectra()}) {
    sync_path(path);
  }
}

// Packs the arrays into the pool's blocks, and hands each piece to the writer as soon as it is
// read. So a file larger than the pool still passes, at the speed of the disk.
void RunOutput::post_file(const Read& read, const FileContents& contents, SharedFile::Begin begin,
                          std::atomic<double>& seconds) {
  using Clock = std::chrono::steady_clock;
  struct Transit {
    Clock::time_point began;
    std::unique_ptr<SharedFile> file;
  };
  const auto transit = std::make_shared<Transit>();
  post([this, transit, contents, begin = std::move(begin)] {
    transit->began = Clock::now();
    transit->file = std::make_unique<SharedFile>(ranks_.background(), contents, begin);
  });

  BufferPool::Block block;
  std::size_t used = pool_.block_bytes();
  for (const ArrayInfo& array : contents.arrays) {
    const Precision precision = contents.encoding.of(array).precision;
    // Every rank cuts the pieces that suit the largest block, and fills what it can of them.
    const std::size_t room = ranks_.largest(row_bytes(array, precision));
    const std::size_t all_rows = ranks_.largest(row_count(array));
    const auto bytes_before = [&](std::size_t row) {
      return std::min(row, row_count(array)) * row_bytes(array, precision);
    };
    for (std::size_t row = 0; row < all_rows;) {
      if (used + room > pool_.block_bytes()) {
        block.reset();
        block = pool_.take();
        used = 0;
      }
      const std::size_t rows = std::min((pool_.block_bytes() - used) / room, all_rows - row);
      const std::span piece(block.get() + used, bytes_before(row + rows) - bytes_before(row));
      read(array, precision, piece, bytes_before(row) / size_of(precision));
      post([transit, block, array, row, piece] { transit->file->write_rows(array, row, piece); });
      used += (rows * room + alignment - 1) / alignment * alignment;
      row += rows;
    }
  }

  post([transit, &seconds] {
    std::exchange(transit->file, nullptr)->publish();
    const std::chrono::duration<double> taken = Clock::now() - transit->began;
    seconds = std::max(seconds.load(), taken.count());
  });
}

void RunOutput::write_summary(Summary& summary) {
  fluctuations_.fill_in(summary);
  summary.checkpoint_step = checkpoint_step_;
  replace_file(folder_.summary(), to_json(summary));
}

}  // namespace squall

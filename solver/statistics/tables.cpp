#include "solver/statistics/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "solver/diagnostics/staging.hpp"
#include "solver/errors.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {
namespace {

Places as_places(const std::vector<int>& list) {
  Places places{};
  std::ranges::copy(list, places.begin());
  return places;
}

Box without_ghosts(Box box) {
  for (int d = 0; d < 3; ++d) box = box.with(d, 0, box.high[d] + box.low[d]);
  return box;
}

}  // namespace

View<double> Table::view(double* copy, int value) const {
  if (copy == nullptr) return {};
  return {copy + value * bin_count() - bins.steps(bins.box.low), bins.steps, bin_count()};
}

std::span<double> Table::values(double* copy, int first, int count) const {
  return {copy + first * bin_count(), static_cast<std::size_t>(count * bin_count())};
}

Means velocity_means(const Table& velocity, double* copy) {
  Means means{.offsets = velocity.bins.steps};
  for (int c = 0; c < 3; ++c) means.data[c] = velocity.view(copy, c).data;
  return means;
}

template <class Real>
bool Tables<Real>::keeps(Averages which) const {
  if (which == Averages::block) return averaging_of(setup_).interval.has_value();
  return which == Averages::total || averaging_of(setup_).spectra;
}

template <class Real>
Table& Tables<Real>::add(std::string name, const Bins& bins, std::vector<int> places,
                         std::initializer_list<Averages> wanted, bool has_sample) {
  Table& table = tables_.emplace_back(Table{std::move(name), bins, std::move(places)});
  const auto new_copy = [&] { return state_.storage.template allocate<double>(table.size()); };
  if (has_sample) table.sample = new_copy();
  for (const Averages which : wanted) {
    if (keeps(which)) table.averages[static_cast<std::size_t>(which)] = new_copy();
  }
  return table;
}

template <class Real>
void Tables<Real>::publish(const std::string& name, const Table& table,
                           const std::vector<int>& places, Result what, const Table* velocity) {
  for (const Averages which : all_averages) {
    // The spectra keep means too, but only to be centred on.
    const bool is_shown = which != Averages::spectra || table.average(Averages::total) == nullptr;
    if (table.average(which) == nullptr || !is_shown) continue;
    std::vector<Entry>& results = results_[static_cast<std::size_t>(which)];
    if (std::ranges::count(results, name, &Entry::name) > 0) {
      throw InputError(
          fmt::format("two arrays of the statistics would be named {}; rename the scalar", name));
    }
    results.push_back(
        {name, &table, table.average(which), places, without_ghosts(table.bins.box), what,
         velocity != nullptr ? velocity_means(*velocity, velocity->average(which)) : Means{}});
  }
}

template <class Real>
std::vector<ArrayInfo> Tables<Real>::results(Averages which) const {
  return describe(results_[static_cast<std::size_t>(which)]);
}

template <class Real>
void Tables<Real>::read_result(Averages which, const ArrayInfo& array, std::span<std::byte> data,
                               std::size_t first) {
  if (!read(results_[static_cast<std::size_t>(which)], array, data, first)) {
    throw std::logic_error("the statistics have no array named " + array.name);
  }
}

template <class Real>
std::vector<typename Tables<Real>::Entry> Tables<Real>::state(
    const std::vector<Averages>& held) const {
  std::vector<Entry> entries;
  for (const Table& table : tables_) {
    const auto add_copy = [&](const char* label, double* copy) {
      if (copy == nullptr) return;
      entries.push_back({fmt::format("statistics.{}.{}", label, table.name), &table, copy,
                         table.places, table.bins.box});
    };
    const std::size_t before = entries.size();
    for (const Averages which : held) {
      add_copy(averages_names[static_cast<std::size_t>(which)], table.average(which));
    }
    if (entries.size() > before) add_copy("sample", table.sample);
  }
  return entries;
}

template <class Real>
std::vector<ArrayInfo> Tables<Real>::state_arrays(const std::vector<Averages>& held) const {
  return describe(state(held));
}

template <class Real>
bool Tables<Real>::read_state(const ArrayInfo& array, std::span<std::byte> data,
                              std::size_t first) {
  return read(state({all_averages.begin(), all_averages.end()}), array, data, first);
}

template <class Real>
void Tables<Real>::load_state(const std::vector<Averages>& held, const ArrayLoader& load) {
  auto* staging = reinterpret_cast<double*>(state_.pressure.source());
  std::vector<std::byte> data;
  for (const Entry& entry : state(held)) {
    const ArrayInfo array = describe(entry, entry.box);
    data.resize(array.values() * sizeof(double));
    load(array, data);
    in_pieces(state_, array, entry.box.low, sizeof(double), 0, data,
              [&](const UserRun& run, std::span<std::byte> piece) {
                state_.device.copy(staging, piece.data(), piece.size());
                state_.backend->run(run.launch(),
                                    {WriteBins{run, staging, entry.table->view(entry.copy),
                                               as_places(entry.places)}});
              });
  }
}

template <class Real>
Box Tables<Real>::owned(const Entry& entry) const {
  const Ranks& ranks = state_.communicator.ranks();
  const Box& box = entry.box;
  if (!entry.table->bins.is_split) return ranks.rank() == 0 ? box : Box{box.low, box.low};
  const bool is_last = ranks.rank() + 1 == ranks.size();
  return box.with(slab_axis, ranks.rank() == 0 ? box.low[slab_axis] : 0,
                  is_last ? box.high[slab_axis] : state_.grid.cells(slab_axis));
}

template <class Real>
ArrayInfo Tables<Real>::describe(const Entry& entry, const Box& block) const {
  const Axes& axes = state_.axes;
  Index shape = entry.box.extent();
  Index offset{};
  if (entry.table->bins.is_split) {
    shape[slab_axis] += axes.cells[slab_axis] - state_.grid.cells(slab_axis);
    offset[slab_axis] = state_.grid.first_plane + block.low[slab_axis] - entry.box.low[slab_axis];
  }
  return {entry.name,           static_cast<int>(entry.places.size()), axes.to_user(shape),
          axes.to_user(offset), axes.to_user(block.extent()),          true};
}

template <class Real>
std::vector<ArrayInfo> Tables<Real>::describe(const std::vector<Entry>& entries) const {
  std::vector<ArrayInfo> arrays;
  arrays.reserve(entries.size());
  for (const Entry& entry : entries) arrays.push_back(describe(entry, owned(entry)));
  return arrays;
}

template <class Real>
bool Tables<Real>::read(const std::vector<Entry>& entries, const ArrayInfo& array,
                        std::span<std::byte> data, std::size_t first) {
  const auto entry = std::ranges::find(entries, array.name, &Entry::name);
  if (entry == entries.end()) return false;
  ReadBins<Real> kernel{{},
                        entry->what,
                        entry->table->view(entry->copy).read_only(),
                        as_places(entry->places),
                        {state_.grid, setup_.viscosity},
                        entry->means,
                        reinterpret_cast<double*>(state_.pressure.source())};
  in_pieces(state_, array, owned(*entry).low, sizeof(double), first, data,
            [&](const UserRun& run, std::span<std::byte> piece) {
              kernel.run = run;
              state_.backend->run(run.launch(), {kernel});
              state_.device.copy(piece.data(), kernel.result, piece.size());
            });
  return true;
}

template class Tables<float>;
template class Tables<double>;

}  // namespace squall

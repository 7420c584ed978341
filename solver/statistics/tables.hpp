// Where the statistics are kept on the device, and the named arrays that are read from there.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "solver/statistics/axis_sum.hpp"
#include "solver/statistics/statistics.hpp"

namespace squall {

inline constexpr std::array all_averages{Averages::total, Averages::block, Averages::spectra};
inline constexpr std::array<const char*, 3> averages_names{"total", "block", "spectra"};

// This rank's bins, by internal axis. Unless they are split, every rank holds the same.
struct Bins {
  Box box;
  Steps steps{};
  bool is_split = false;
};

// Some values for each bin, as [value][bin]: those of the last sample, and their averages.
struct Table {
  std::string name;
  Bins bins;
  std::vector<int> places;  // of the values, in the order of the user's axes
  double* sample = nullptr;
  std::array<double*, 3> averages{};  // by Averages; null for those that do not need it
  std::function<void()> measure = nullptr;
  // Merges the sample into one of the averages, as a share of its whole weight.
  std::function<void(Averages which, double share)> update = nullptr;

  [[nodiscard]] std::int64_t bin_count() const { return volume(bins.box.extent()); }
  [[nodiscard]] std::int64_t size() const { return bin_count() * std::ssize(places); }
  [[nodiscard]] double* average(Averages which) const {
    return averages[static_cast<std::size_t>(which)];
  }
  // Of one of its copies, from a value on.
  [[nodiscard]] View<double> view(double* copy, int value = 0) const;
  [[nodiscard]] std::span<double> values(double* copy, int first, int count) const;
};

template <class Real>
class Tables {
 public:
  Tables(const Case& setup, State<Real>& state) : setup_(setup), state_(state) {}

  [[nodiscard]] bool keeps(Averages which) const;
  // The table stays where it is. It gets those of the `wanted` averages that the case keeps.
  Table& add(std::string name, const Bins& bins, std::vector<int> places,
             std::initializer_list<Averages> wanted, bool has_sample = true);
  [[nodiscard]] const std::deque<Table>& all() const { return tables_; }

  // Names an array of results. `velocity` is the table of the mean velocity, if it takes that.
  void publish(const std::string& name, const Table& table, const std::vector<int>& places,
               Result what = Result::stored, const Table* velocity = nullptr);
  [[nodiscard]] std::vector<ArrayInfo> results(Averages which) const;
  void read_result(Averages which, const ArrayInfo& array, std::span<std::byte> data,
                   std::size_t first);

  // The samples and averages, for a checkpoint: those of the tables that `held` averages need.
  [[nodiscard]] std::vector<ArrayInfo> state_arrays(const std::vector<Averages>& held) const;
  // False if it is not one of them.
  bool read_state(const ArrayInfo& array, std::span<std::byte> data, std::size_t first);
  void load_state(const std::vector<Averages>& held, const ArrayLoader& load);

 private:
  struct Entry {
    std::string name;
    const Table* table;
    double* copy;
    std::vector<int> places;
    Box box;  // of the bins that it covers
    Result what = Result::stored;
    Means means{};
  };

  [[nodiscard]] std::vector<Entry> state(const std::vector<Averages>& held) const;
  // The bins of an entry that this rank writes to a file; each belongs to one rank.
  [[nodiscard]] Box owned(const Entry& entry) const;
  [[nodiscard]] ArrayInfo describe(const Entry& entry, const Box& block) const;
  [[nodiscard]] std::vector<ArrayInfo> describe(const std::vector<Entry>& entries) const;
  bool read(const std::vector<Entry>& entries, const ArrayInfo& array, std::span<std::byte> data,
            std::size_t first);

  const Case& setup_;
  State<Real>& state_;
  std::deque<Table> tables_;
  std::array<std::vector<Entry>, 3> results_;  // by Averages
};

// The three components in a copy of the mean velocity's table.
Means velocity_means(const Table& velocity, double* copy);

}  // namespace squall

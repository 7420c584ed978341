// The statistics of one slab: when they began, how samples are weighted, and what a checkpoint
// keeps of them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "solver/statistics/column_means.hpp"
#include "solver/statistics/spectra.hpp"

namespace squall {

template <class Real>
class Averager final : public Statistics {
 public:
  // `simulation` is the one that the others are parts of.
  Averager(const Case& setup, State<Real>& state, const Scalars<Real>& scalars,
           Diagnostics<Real>& diagnostics, Simulation& simulation);

  void sample() override;
  [[nodiscard]] double last_sample() const override {
    const Period& total = periods_[static_cast<std::size_t>(Averages::total)];
    return total.samples > 0 ? total.to : never;
  }
  void end_block() override;
  [[nodiscard]] std::optional<Period> period(Averages which) const override;
  [[nodiscard]] std::vector<ArrayInfo> arrays(Averages which) const override {
    return tables_.results(which);
  }
  void read(Averages which, const ArrayInfo& array, std::span<std::byte> data,
            std::size_t first) override {
    tables_.read_result(which, array, data, first);
  }
  [[nodiscard]] NamedValues column_means() const override { return columns_.means(); }

  // For a flow that has jumped since the last sample, in no time.
  void retake_sample();

  // Its part of the simulation's state.
  void save(StateNumbers& numbers) const;
  [[nodiscard]] std::vector<ArrayInfo> state_arrays() const {
    return tables_.state_arrays(begun());
  }
  // False if the array is not one of those.
  bool read_state(const ArrayInfo& array, std::span<std::byte> data, std::size_t first) {
    return tables_.read_state(array, data, first);
  }
  // Begins anew if the start differs. Throws InputError if that has passed, or if averages that
  // have begun were over other axes.
  void resume(const StateNumbers& numbers, const ArrayLoader& load);

 private:
  [[nodiscard]] std::vector<Averages> begun() const;
  [[nodiscard]] Period& period_of(Averages which) {
    return periods_[static_cast<std::size_t>(which)];
  }
  // Merges the sample in the tables into the averages that have begun, for the time from their end
  // to `until`.
  void extend(double until);

  const Case& setup_;
  Diagnostics<Real>& diagnostics_;
  Simulation& simulation_;
  Tables<Real> tables_;
  Adder<Real> adder_;
  Moments<Real> moments_;
  Spectra<Real> spectra_;
  ColumnMeans columns_;
  std::array<Period, 3> periods_{};  // by Averages
  std::optional<Period> ended_block_;
};

}  // namespace squall

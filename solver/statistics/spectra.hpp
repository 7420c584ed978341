// Takes samples of the spectra, and merges them into their averages over time. A spectrum is that
// of the deviation from the mean over time and the averaged axes, so it sums to the variance.
#pragma once

#include <array>
#include <vector>

#include "solver/statistics/moments.hpp"

namespace squall {

template <class Real>
class Spectra {
 public:
  Spectra(const Case& setup, State<Real>& state, const Moments<Real>& moments,
          const StatisticsPlan& plan, const Reducer<Real>& reducer);

  // As in Moments.
  void measure(const Table& table) const;
  void update(const Table& table, Averages which, double share) const;

 private:
  // Each puts the spectrum of one operand's deviation into `bins`.
  void measure_lines(const Table& table, const CopyDeviation<Real>& source, int operand,
                     std::span<double> bins) const;
  void measure_shells(const Table& table, CopyDeviation<Real> source, std::span<double> bins) const;

  State<Real>& state_;
  const Moments<Real>& moments_;
  const StatisticsPlan& plan_;
  const Reducer<Real>& reducer_;
  std::array<Real*, 2> buffers_{};
  std::vector<LineTransform<Real>> transforms_;  // as in the plan
  // For the shells: the transform of the planes, and the fundamental wavenumbers in shell widths.
  Transform<Real> transform_planes_;
  std::array<double, 3> fundamental_{};
};

}  // namespace squall

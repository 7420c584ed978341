// The tables of spectra, and how a sample fills them. A spectrum is one of the deviation from the
// mean over time and the averaged axes, so that it sums to the variance.
#pragma once

#include <array>
#include <deque>
#include <functional>

#include "solver/statistics/line_transform.hpp"
#include "solver/statistics/moments.hpp"

namespace squall {

template <class Real>
class Spectra {
 public:
  Spectra(const Case& setup, State<Real>& state, const Moments<Real>& moments, Tables<Real>& tables,
          Adder<Real>& adder);

 private:
  using Variable = Moments<Real>::Variable;
  // Puts the spectrum of one operand's deviation into a dense array of bins.
  using Measure =
      std::function<void(const CopyDeviation<Real>& source, int operand, std::span<double> bins)>;

  void add_lines(int d);
  void add_shells();
  // For each variable. `axis` is the user's or in_shells, and the wavenumbers lie along internal
  // axis `d`.
  void add_tables(int axis, int d, const Bins& bins, const Measure& measure);
  const LineTransform<Real>& new_transform(int d, const Index& cells, bool overlap);

  const Case& setup_;
  State<Real>& state_;
  const Moments<Real>& moments_;
  Tables<Real>& tables_;
  Adder<Real>& adder_;
  std::deque<LineTransform<Real>> transforms_;
  std::int64_t buffer_size_ = 0;
  std::array<Real*, 2> buffers_{};
};

}  // namespace squall

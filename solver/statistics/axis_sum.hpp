// A sum over some axes of a box: by threads, then over the threads, then over the ranks.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/statistics/kernels.hpp"
#include "solver/state.hpp"

namespace squall {

using AxisFlags = std::array<bool, 3>;

// Of a dense array with one place for each cell of the axes that are not summed.
Steps dense_steps(const Index& extent, const AxisFlags& summed);
Index bin_extent(Index extent, const AxisFlags& summed);

// The threads' sums lie as [run][value][bin][lane], so that both their writes and the passes that
// add them up move whole cache lines.
struct AxisSum {
  Shares shares;
  AxisFlags summed;
  std::int64_t bins;
  int lanes;          // of one bin
  std::int64_t runs;  // likewise

  AxisSum(const Box& box, const AxisFlags& over, const std::array<const double*, 3>& weights);

  [[nodiscard]] std::int64_t scratch_size(int values) const;
  [[nodiscard]] View<double> by_thread(double* data, int values) const;
};

template <class Real>
class Adder {
 public:
  explicit Adder(State<Real>& state) : state_(state) {}

  // Every sum is announced before the room for the largest is allocated.
  void expect(const AxisSum& reduction, int values);
  void allocate();

  // `result` is [value][bin], dense.
  template <class Term>
  void sum(const AxisSum& reduction, const Term& term, double* result) const {
    double* partial = reduction.scratch_size(Term::count) > 0 ? scratch_ : result;
    const View<double> sums = reduction.by_thread(partial, Term::count);
    state_.backend->run(reduction.shares.threads(), {SumShare<Term>{reduction.shares, term, sums}});
    if (partial != result) fold(reduction, Term::count, result);
  }

  // Replaces `all` by its sum over the ranks, the same bits on each. This rank adds only `own`.
  void sum_over_ranks(std::span<double> all, std::span<const double> own) const;

 private:
  void fold(const AxisSum& reduction, int values, double* result) const;

  State<Real>& state_;
  std::int64_t scratch_size_ = 0;
  double* scratch_ = nullptr;
};

}  // namespace squall

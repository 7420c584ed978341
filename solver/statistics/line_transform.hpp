// The Fourier modes of all lines along one axis of a field. Lines along the slab axis cross the
// ranks, which first trade pieces until each holds some of the lines whole.
#pragma once

#include <array>
#include <vector>

#include "kernels/statistics/kernels.hpp"
#include "solver/state.hpp"

namespace squall {

// The room of a batch of real transforms along axis 0.
struct FourierShapes {
  Index cells;
  Strides real;
  Strides modes;  // in real numbers

  explicit FourierShapes(const Index& extent);

  [[nodiscard]] FourierPlan plan(bool both_axes) const;
  [[nodiscard]] std::int64_t size() const { return modes.of_plane(cells[2]); }
};

template <class Real>
class LineTransform {
 public:
  // `cells` are this slab's. With `overlap`, the lines one past the last are transformed too.
  LineTransform(State<Real>& state, int axis, const Index& cells, bool overlap);

  // All below is in an order of axes of its own, where the lines lie along the first.
  template <class Triple>
  [[nodiscard]] Triple in_order(Triple triple) const {
    const Triple internal = triple;
    for (int n = 0; n < 3; ++n) triple[n] = internal[order_[n]];
    return triple;
  }
  [[nodiscard]] int length() const { return length_; }
  // The wavenumbers and the lines that this rank gets, without the overlap.
  [[nodiscard]] Box modes() const;
  // Of each of the two buffers.
  [[nodiscard]] std::int64_t buffer_size() const;

  // The views of `source` are by internal axis. Its field may lie in the second buffer, where the
  // modes then are.
  [[nodiscard]] View<const Real> run(CopyDeviation<Real> source,
                                     const std::array<Real*, 2>& buffers) const;

 private:
  [[nodiscard]] int first_line(int rank) const;
  [[nodiscard]] int line_count(int rank) const;
  void trade(const std::array<Real*, 2>& buffers) const;

  State<Real>& state_;
  Index order_;
  Index cells_;
  Index extra_{};
  bool is_traded_;
  int length_;
  FourierShapes shapes_;
  Transform<Real> transform_;
};

}  // namespace squall

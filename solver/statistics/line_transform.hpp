// The Fourier modes of all lines along one axis of a field. Lines along the slab axis cross the
// ranks, so they are transposed first, until each rank holds some of the lines whole.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/statistics/spectra.hpp"
#include "solver/state.hpp"

namespace squall {

// The memory layout of a batch of real-to-complex transforms along axis 0.
struct FourierShapes {
  Index cells;
  Strides real;
  Strides modes;  // in real numbers

  explicit FourierShapes(const Index& extent);

  [[nodiscard]] FourierPlan plan(bool both_axes) const;
  [[nodiscard]] std::int64_t size() const { return modes.of_plane(cells[2]); }
};

// Where one rank's lines lie. Its axes are permuted, so that the lines run along the first.
struct LineLayout {
  Index order;  // the internal axis of each permuted one
  Index cells;  // of the slab
  Index extra;  // lines past the last, for velocities on the upper faces
  int length;   // of a whole line
  int ranks;    // among which the lines are transposed; 1 if they are whole already
  int rank;

  // `axis` and `slab_cells` are internal. With `upper_faces`, there are extra lines.
  LineLayout(const Axes& axes, const Slab& slab, int axis, const Index& slab_cells,
             bool upper_faces);

  // Permutes anything that is given by internal axis.
  template <class Triple>
  [[nodiscard]] Triple in_order(Triple triple) const {
    const Triple internal = triple;
    for (int n = 0; n < 3; ++n) triple[n] = internal[order[n]];
    return triple;
  }
  // The ranks share out the last axis. Planes along it that a rank gets, the extra one included:
  [[nodiscard]] int first_plane(int of_rank) const {
    return static_cast<int>(std::int64_t{cells[2]} * of_rank / ranks);
  }
  [[nodiscard]] int planes(int of_rank) const {
    return first_plane(of_rank + 1) - first_plane(of_rank) + extra[2];
  }
  // The slab's values, before they are transposed.
  [[nodiscard]] Box input() const {
    return {.high = {cells[0], cells[1] + extra[1], cells[2] + extra[2]}};
  }
  [[nodiscard]] FourierShapes shapes() const {
    return FourierShapes({length, cells[1] + extra[1], std::max(1, planes(rank))});
  }
  // The wavenumbers and lines that this rank gets, without the extra ones.
  [[nodiscard]] Box modes() const {
    return {{0, 0, first_plane(rank)}, {length / 2 + 1, cells[1], first_plane(rank + 1)}};
  }
  // The Reals that each of the two buffers must hold.
  [[nodiscard]] std::int64_t buffer_size() const {
    return std::max(shapes().size(), volume(input().high));
  }
};

template <class Real>
class LineTransform {
 public:
  LineTransform(State<Real>& state, const LineLayout& lines, const std::array<Real*, 2>& buffers);

  // The views of `source` are by internal axis, and its field may lie in the second buffer. The
  // modes are left in that buffer, by permuted axis.
  [[nodiscard]] View<const Real> run(CopyDeviation<Real> source) const;

 private:
  void transpose() const;

  State<Real>& state_;
  const LineLayout& lines_;
  std::array<Real*, 2> buffers_;
  FourierShapes shapes_;
  Transform<Real> transform_;
};

}  // namespace squall

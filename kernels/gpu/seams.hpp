// What the stage kernel leaves of the divergence, and how another kernel adds it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/gpu/streaming.cuh"
#include "kernels/gpu/tiles.hpp"

namespace squall::gpu {

// With one rounding, so that the sum is the same whichever kernel adds this part of it.
template <class Real>
SQUALL_INLINE void add_outflow(Real& divergence, Real lower_face, Real upper_face, Real inv_width) {
  divergence = std::fma(upper_face - lower_face, inv_width, divergence);
}

// A block cannot see the upper faces of its last cells, which the next block computes or a
// boundary sets. They are added from the slab axis down. As a march itself adds that axis last, its
// length changes no bit of the result.
template <class Real>
struct Seams {
  // From a cell to its upper face, in the stage's result.
  struct Steps {
    int inner = 0;
    bool last_is_shut = true;
    std::int64_t last = 0;
  };

  Layout layout;
  Marches marches{};
  Components<const Real> next{};  // null for no seams, as along an axis that is not spanned
  std::array<Steps, 3> steps{};
  std::array<const Real*, 3> inv_width{};
  std::array<Real, 2> even_inv_width{};

  Seams() = default;
  Seams(const Stage<Real>& stage, const Marches& cut)
      : layout(stage.grid.layout),
        marches(cut),
        next(read_only(stage.next)),
        even_inv_width{stage.grid.axis[0].even_inv_width, stage.grid.axis[1].even_inv_width} {
    for (int d = 0; d < 3; ++d) {
      if (next[d] == nullptr) continue;
      inv_width[d] = stage.grid.axis[d].inv_width;
      steps[d].inner = static_cast<int>(layout.strides(shifted({}, d, 1)));
      const Index last = shifted({}, d, layout.cells[d] - 1);
      const Real* face = find_upper_face(stage, d, last);
      steps[d].last_is_shut = face == nullptr;
      if (face != nullptr) steps[d].last = face - (next[d] + layout.strides(last));
    }
  }

  // A tile's sides are powers of two.
  [[nodiscard]] SQUALL_INLINE bool starts_march(int d, unsigned i) const {
    const auto extent = static_cast<unsigned>(marches.extent[d]);
    return (d == slab_axis ? i % extent : i & (extent - 1)) == 0;
  }

  // Whether the cells at i along axis d lack their upper face.
  [[nodiscard]] SQUALL_INLINE bool lacks(int d, int i) const {
    if (next[d] == nullptr) return false;
    return i + 1 == layout.cells[d] ? !steps[d].last_is_shut : starts_march(d, i + 1);
  }
  [[nodiscard]] SQUALL_INLINE const Real* upper_face(int d, const Index& cell) const {
    return next[d] + (layout.strides(cell) +
                      (cell[d] + 1 == layout.cells[d] ? steps[d].last : steps[d].inner));
  }
};

// In a kernel of its own. Box d of its region is the seams across axis d.
template <class Real>
struct CloseSeams {
  Seams<Real> seams;
  Real* divergence;
  TransformOrder order;

  [[nodiscard]] Region region() const {
    Region all;
    for (int d = 0; d < 3; ++d) {
      all.add(
          seams.layout.interior().with(d, 0, seams.layout.spans(d) ? seams.marches.count[d] : 0));
    }
    return all;
  }

  // A cell on several seams is left to the first of them that lacks a face.
  SQUALL_INLINE void operator()(Index cell, int across) const {
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (d != across) continue;
      cell[d] = std::min((cell[d] + 1) * seams.marches.extent[d], seams.layout.cells[d]) - 1;
    }
    Real sum = divergence[order(cell)];
    SQUALL_UNROLL
    for (int d = 2; d >= 0; --d) {
      const bool lacks = seams.lacks(d, cell[d]);
      if (lacks ? d < across : d == across) return;
      if (lacks) add_outflow<Real>(sum, 0, *seams.upper_face(d, cell), seams.inv_width[d][cell[d]]);
    }
    divergence[order(cell)] = sum;
  }
};

// For two rows, as a transform reads them. The planes are even, and no end is open.
template <class Real>
class RowSeams {
 public:
  SQUALL_INLINE RowSeams(const Seams<Real>& all, const std::array<Index, 2>& starts, int length)
      : all_(all), starts_(starts), length_(length) {
    SQUALL_UNROLL
    for (int n = 2; n < 6; ++n) lacking_ |= all.lacks(n / 2, starts[n % 2][n / 2]) ? 1U << n : 0;
  }

  // What it will read near cell i. Cells 16 apart find it all.
  SQUALL_INLINE void prefetch_near(int i) const {
    if (!any()) return;
    SQUALL_UNROLL
    for (int n = 0; n < 6; ++n) {
      if (n < 2 ? all_.starts_march(0, i) : lacks(n)) prefetch(faces(n) + i);
    }
  }

  // each_cell(amend) must call amend(i, z) for some cells i, with the two rows' values as z. If
  // they are few, it is quicker not to skip the sides that lack nothing, as all loads then
  // overlap.
  template <bool Skips, class EachCell>
  SQUALL_INLINE void close(const EachCell& each_cell) const {
    if (!any()) return;
    SQUALL_UNROLL
    for (int n = 5; n >= 2; --n) {
      if (Skips && !lacks(n)) continue;
      const Real inv_width =
          n / 2 == 2 ? all_.inv_width[2][starts_[n % 2][2]] : all_.even_inv_width[1];
      each_cell([&](int i, Complex<Real>& z) {
        add_outflow<Real>(n % 2 == 0 ? z.re : z.im, 0, lacks(n) ? faces(n)[i] : 0, inv_width);
      });
    }
    each_cell([&](int i, Complex<Real>& z) {
      // The first face stands for the last: it is the same one, or as shut.
      const int face = i + 1 == length_ ? 0 : i + 1;
      const bool wanted = all_.starts_march(0, face);
      add_outflow<Real>(z.re, 0, wanted ? faces(0)[face] : 0, all_.even_inv_width[0]);
      add_outflow<Real>(z.im, 0, wanted ? faces(1)[face] : 0, all_.even_inv_width[0]);
    });
  }

 private:
  [[nodiscard]] SQUALL_INLINE bool any() const { return all_.next[0] != nullptr; }

  // Side n is that of row n % 2 across axis n / 2. These are found anew, as registers are short.
  [[nodiscard]] SQUALL_INLINE bool lacks(int n) const { return (lacking_ >> n & 1U) != 0; }
  [[nodiscard]] SQUALL_INLINE const Real* faces(int n) const {
    const Index& start = starts_[n % 2];
    return n < 2 ? all_.next[0] + all_.layout.strides(start) : all_.upper_face(n / 2, start);
  }

  const Seams<Real>& all_;
  std::array<Index, 2> starts_;
  int length_;
  unsigned lacking_ = 0;
};

}  // namespace squall::gpu

// What the stage kernel leaves of the divergence, and how another kernel adds it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/gpu/stage/tiles.hpp"
#include "kernels/gpu/streaming.cuh"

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
struct TileEdges {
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
  std::array<Real, 2> uniform_inv_width{};

  TileEdges() = default;
  TileEdges(const Stage<Real>& stage, const Marches& cut)
      : layout(stage.grid.layout),
        marches(cut),
        next(read_only(stage.next)),
        uniform_inv_width{stage.grid.axis[0].uniform_inv_width,
                          stage.grid.axis[1].uniform_inv_width} {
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

  // The upper face that a cell lacks along axis d, or null.
  [[nodiscard]] SQUALL_INLINE const Real* missing_face(int d, const Index& cell) const {
    if (next[d] == nullptr) return nullptr;
    const bool is_last = cell[d] + 1 == layout.cells[d];
    const bool lacks = is_last ? !steps[d].last_is_shut : starts_march(d, cell[d] + 1);
    return lacks ? next[d] + (layout.strides(cell) + (is_last ? steps[d].last : steps[d].inner))
                 : nullptr;
  }
};

// In a kernel of its own. Box d of its region is the seams across axis d.
template <class Real>
struct AddTileEdges {
  TileEdges<Real> edges;
  Real* divergence;
  TransformOrder order;

  [[nodiscard]] Region region() const {
    Region all;
    for (int d = 0; d < 3; ++d) {
      all.add(
          edges.layout.interior().with(d, 0, edges.layout.spans(d) ? edges.marches.count[d] : 0));
    }
    return all;
  }

  // A cell on several seams is left to the first of them that lacks a face.
  SQUALL_INLINE void operator()(Index cell, int across) const {
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (d != across) continue;
      cell[d] = std::min((cell[d] + 1) * edges.marches.extent[d], edges.layout.cells[d]) - 1;
    }
    Real sum = divergence[order(cell)];
    SQUALL_UNROLL
    for (int d = 2; d >= 0; --d) {
      const Real* face = edges.missing_face(d, cell);
      if (face == nullptr ? d == across : d < across) return;
      if (face == nullptr) continue;
      add_outflow<Real>(sum, 0, *face, edges.inv_width[d][cell[d]]);
    }
    divergence[order(cell)] = sum;
  }
};

// For two rows, as a transform reads them. The planes are even, and no end is open.
template <class Real>
class RowTileEdges {
 public:
  SQUALL_INLINE RowTileEdges(const TileEdges<Real>& all, const std::array<Index, 2>& starts,
                             int length)
      : all_(all), length_(length) {
    if (!any()) return;
    SQUALL_UNROLL
    for (int r = 0; r < 2; ++r) {
      faces_[0][r] = all.next[0] + all.layout.strides(starts[r]);
      SQUALL_UNROLL
      for (int d = 1; d < 3; ++d) faces_[d][r] = all.missing_face(d, starts[r]);
      if (faces_[2][r] != nullptr) slab_inv_width_[r] = all.inv_width[2][starts[r][2]];
    }
  }

  // What it will read near cell i. Cells 16 apart find it all.
  SQUALL_INLINE void prefetch_near(int i) const {
    SQUALL_UNROLL
    for (int n = 0; n < 6; ++n) {
      const Real* faces = faces_[n / 2][n % 2];
      if (faces != nullptr && (n >= 2 || all_.starts_march(0, i))) prefetch(faces + i);
    }
  }

  // each_cell(amend) must call amend(i, z) for some cells i, with the two rows' values as z. If
  // they are few, it is quicker not to skip the seams that these rows lack, as all loads then
  // overlap.
  template <bool Skips, class EachCell>
  SQUALL_INLINE void close(const EachCell& each_cell) const {
    if (!any()) return;
    SQUALL_UNROLL
    for (int n = 5; n >= 2; --n) {
      const int d = n / 2;
      const int r = n % 2;
      const Real* faces = faces_[d][r];
      if (Skips && faces == nullptr) continue;
      const Real inv_width = d == 2 ? slab_inv_width_[r] : all_.uniform_inv_width[1];
      each_cell([&](int i, Complex<Real>& z) {
        add_outflow<Real>(r == 0 ? z.re : z.im, 0, faces == nullptr ? 0 : faces[i], inv_width);
      });
    }
    each_cell([&](int i, Complex<Real>& z) {
      // The first face stands for the last: it is the same one, or as shut.
      const int face = i + 1 == length_ ? 0 : i + 1;
      const bool wanted = all_.starts_march(0, face);
      add_outflow<Real>(z.re, 0, wanted ? faces_[0][0][face] : 0, all_.uniform_inv_width[0]);
      add_outflow<Real>(z.im, 0, wanted ? faces_[0][1][face] : 0, all_.uniform_inv_width[0]);
    });
  }

 private:
  [[nodiscard]] SQUALL_INLINE bool any() const { return all_.next[0] != nullptr; }

  const TileEdges<Real>& all_;
  int length_;
  std::array<Real, 2> slab_inv_width_{};
  // By axis and row: the face beyond its first cell, or null if it lacks none along that axis.
  std::array<std::array<const Real*, 2>, 3> faces_{};
};

}  // namespace squall::gpu

// The faces on the edges of tiles, which the stage kernel leaves out of the divergence, and how
// another kernel adds them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "kernels/gpu/stage/tiles.hpp"
#include "kernels/gpu/streaming.cuh"
#include "kernels/linear/cosine.hpp"

namespace squall::gpu {

// Adds one axis's part of a divergence with one rounding, so that the sum is the same whichever
// kernel adds it.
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
    bool last_is_impermeable = true;
    std::int64_t last = 0;
  };

  Layout layout;
  Marches marches{};
  Components<const Real> next{};  // null if no face is missing along that axis
  std::array<Steps, 3> steps{};
  std::array<const Real*, 3> inv_width{};
  std::array<Real, 2> uniform_inv_width{};

  TileEdges() = default;
  TileEdges(const Grid<Real>& grid, const Components<const Real>& result, const Marches& cut)
      : layout(grid.layout),
        marches(cut),
        next(result),
        uniform_inv_width{grid.axis[0].uniform_inv_width, grid.axis[1].uniform_inv_width} {
    for (int d = 0; d < 3; ++d) {
      if (next[d] == nullptr) continue;
      inv_width[d] = grid.axis[d].inv_width;
      steps[d].inner = static_cast<int>(layout.strides(shifted({}, d, 1)));
      const Index last = shifted({}, d, layout.cells[d] - 1);
      steps[d].last_is_impermeable = grid.is_impermeable(d, layout.cells[d]);
      steps[d].last = grid.offset(grid.upper_face(d, last)) - grid.offset(last);
    }
  }

  // A tile's sides are powers of two.
  [[nodiscard]] SQUALL_INLINE bool starts_march(int d, int i) const {
    return d == slab_axis ? marches.starts_at(i) : (i & (marches.extent[d] - 1)) == 0;
  }

  // The upper face that a cell lacks along axis d, or null.
  [[nodiscard]] SQUALL_INLINE const Real* missing_face(int d, const Index& cell) const {
    if (next[d] == nullptr) return nullptr;
    const bool is_last = cell[d] + 1 == layout.cells[d];
    const bool lacks = is_last ? !steps[d].last_is_impermeable : starts_march(d, cell[d] + 1);
    return lacks ? next[d] + (layout.strides(cell) + (is_last ? steps[d].last : steps[d].inner))
                 : nullptr;
  }
};

// Adds them in a kernel of its own. Box d of its region holds the edges across axis d.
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

  // A cell on several edges is left to the first of them that lacks a face.
  SQUALL_INLINE void operator()(Index cell, int across) const {
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (d != across) continue;
      const Marches& marches = edges.marches;
      cell[d] = d == slab_axis
                    ? marches.end_plane(marches.first_plane(cell[d])) - 1
                    : std::min((cell[d] + 1) * marches.extent[d], edges.layout.cells[d]) - 1;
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

// Adds them to two rows while the forward transform reads these. The planes must be uniform, and no
// boundary open.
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

  // Prefetches the faces near cell i. Calls for every 16th cell cover them all.
  SQUALL_INLINE void prefetch_near(int i) const {
    SQUALL_UNROLL
    for (int n = 0; n < 6; ++n) {
      const Real* faces = faces_[n / 2][n % 2];
      if (faces != nullptr && (n >= 2 || all_.starts_march(0, i))) prefetch(faces + i);
    }
  }

  // each_cell(amend) must call amend(i, z) for some cells i, with the two rows' values as z. If
  // they are few, it is quicker not to skip the edges that these rows lack, as all loads then
  // overlap.
  template <bool Skips, class EachCell>
  SQUALL_INLINE void add_to(const EachCell& each_cell) const {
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
      // The first face stands for the last: it is the same one, or as impermeable.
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

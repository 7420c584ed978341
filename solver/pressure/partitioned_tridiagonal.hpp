// Joins the pieces of the rings of a line solve, on one device and across ranks.
#pragma once

#include <cstdint>

#include "kernels/core/backend.hpp"
#include "solver/parallel/communicator.hpp"

namespace squall {

// Each rank condenses its pieces to one segment a column. The ranks share out the columns, each
// solves the rings of segments for its share, and returns the ends. So a rank sends four planes a
// solve, to all others at once, however many there are.
template <class Real>
class PartitionedTridiagonal {
 public:
  struct Shape {
    int columns = 0;
    int pieces = 1;              // of a ring, on this rank
    bool spans_ranks = false;    // or else each rank has whole rings
    bool keeps_network = false;  // from solve to solve, so that only the sources need travel
  };

  // There is room for `pieces` in all, and up to `columns` that span ranks.
  PartitionedTridiagonal(std::int64_t pieces, int columns, Backend<Real>& backend, Storage& storage,
                         Communicator& communicator);

  // Calls run(pass, pieces, ends) to condense the pieces and then to expand them.
  template <class Run>
  void solve(const Shape& shape, const Run& run) {
    const bool by_slab = shape.spans_ranks && shape.pieces == 1;
    run(TridiagonalPass::condense, by_slab ? slab_ : pieces_.pieces, nullptr);
    find_ends(shape);
    run(TridiagonalPass::expand, Segments<Real>{}, by_slab ? slab_ends_ : pieces_.ends);
  }

  // The values that it allocates for a piece, and for a column that spans ranks.
  static constexpr int values_per_piece = 10;
  static constexpr int values_across_ranks = 7 + values_per_piece;
  static int values_per_column(int pieces, int ranks) {
    return (pieces > 1 ? values_per_piece * pieces : 0) + (ranks > 1 ? values_across_ranks : 0);
  }

 private:
  void find_ends(const Shape& shape);
  void join_ranks(const Shape& shape);
  template <class T>
  void to_sharers(int columns, T* by_column, T* by_rank, bool back);
  [[nodiscard]] int first_shared(int columns, int rank) const;

  Backend<Real>& backend_;
  Communicator& communicator_;
  ReducedSystem<Real> pieces_;  // of this slab
  Segments<Real> slab_;
  EndValues<Real>* slab_ends_ = nullptr;
  ReducedSystem<Real> slabs_;  // of all ranks, for this rank's share of the columns
  bool networks_shared_ = false;
};

}  // namespace squall

// Solves tridiagonal systems that are cut into partitions, on one device and across ranks.
#pragma once

#include <cstdint>

#include "kernels/core/backend.hpp"
#include "solver/feature.hpp"

namespace squall {

// How many partitions a solver has room for, and how many columns that span the ranks.
struct TridiagonalCapacity {
  std::int64_t partitions = 0;
  int columns = 0;

  [[nodiscard]] std::size_t bytes(const Subdomain& local) const;
};

// What `solves` solves of so many columns in all send. Matrices that stay the same travel only
// once.
Traffic tridiagonal_traffic(const Subdomain& local, int solves, std::int64_t columns,
                            bool keeps_network);

// Each rank condenses its partitions to one segment a column. The ranks share out the columns, each
// solves the reduced systems of its share, and returns the end values. So a rank sends four planes
// a solve, to all others at once, however many there are.
template <class Real>
class PartitionedTridiagonal {
 public:
  struct Shape {
    int columns = 0;
    int partitions = 1;          // of a column, on this rank
    bool spans_ranks = false;    // or else each rank has whole systems
    bool keeps_network = false;  // from solve to solve, so that only the sources need travel
    LineEnds<Real> close{};
  };

  PartitionedTridiagonal(const TridiagonalCapacity& capacity, Backend<Real>& backend,
                         Storage& storage, Communicator& communicator);

  // Calls run(pass, partitions, ends) to condense the partitions and then to expand them.
  template <class Run>
  void solve(const Shape& shape, const Run& run) {
    condense(shape, run);
    join();
    expand(run);
  }

  // The three parts of a solve. Messages travel between them, while other work may be done.
  template <class Run>
  void condense(const Shape& shape, const Run& run) {
    shape_ = shape;
    run(TridiagonalPass::condense, is_by_slab() ? slab_ : partitions_.partitions, nullptr);
    share_segments();
  }
  void join();
  template <class Run>
  void expand(const Run& run) {
    find_ends();
    run(TridiagonalPass::expand, Segments<Real>{}, is_by_slab() ? slab_ends_ : partitions_.ends);
  }

 private:
  [[nodiscard]] bool is_by_slab() const { return shape_.spans_ranks && shape_.partitions == 1; }
  void share_segments();
  void find_ends();
  template <class T>
  void to_sharers(T* by_column, T* by_rank, bool back);
  [[nodiscard]] int first_shared(int rank) const;

  Backend<Real>& backend_;
  Communicator& communicator_;
  ReducedSystem<Real> partitions_;  // of this slab
  Segments<Real> slab_;
  EndValues<Real>* slab_ends_ = nullptr;
  ReducedSystem<Real> slabs_;  // of all ranks, for this rank's share of the columns
  Shape shape_;
  std::uint64_t exchange_ = 0;  // the last that was started
  bool networks_shared_ = false;
};

}  // namespace squall

#include "solver/pressure/partitioned_tridiagonal.hpp"

#include <utility>

namespace squall {
namespace {

template <class Real>
Segments<Real> allocate_segments(Storage& storage, std::size_t count) {
  return {storage.allocate<Network<Real>>(count), storage.allocate<EndValues<Real>>(count)};
}

template <class Real>
ReducedSystem<Real> allocate_reduced(Storage& storage, std::size_t size) {
  return {.pieces = allocate_segments<Real>(storage, size),
          .nodes = storage.allocate<Node<Real>>(size),
          .ends = storage.allocate<EndValues<Real>>(size)};
}

template <class Real>
void solve_reduced(Backend<Real>& backend, const SolveReducedSystem<Real>& kernel) {
  backend.for_each(List{kernel.system.columns}.region(), kernel);
}

}  // namespace

template <class Real>
PartitionedTridiagonal<Real>::PartitionedTridiagonal(std::int64_t pieces, int columns,
                                                     Backend<Real>& backend, Storage& storage,
                                                     Communicator& communicator)
    : backend_(backend), communicator_(communicator) {
  if (pieces > 0) pieces_ = allocate_reduced<Real>(storage, pieces);
  if (columns == 0 || communicator.is_alone()) return;
  const int ranks = communicator.ranks().size();
  slab_ = allocate_segments<Real>(storage, columns);
  slab_ends_ = storage.allocate<EndValues<Real>>(columns);
  slabs_ = allocate_reduced<Real>(storage, round_up(columns, ranks));
  slabs_.count = ranks;
}

template <class Real>
void PartitionedTridiagonal<Real>::find_ends(const Shape& shape) {
  pieces_.count = shape.pieces;
  pieces_.columns = shape.columns;
  if (!shape.spans_ranks) {
    solve_reduced<Real>(backend_, {pieces_, TridiagonalPass::whole, {}, nullptr});
    return;
  }
  if (shape.pieces > 1)
    solve_reduced<Real>(backend_, {pieces_, TridiagonalPass::condense, slab_, nullptr});
  join_ranks(shape);
  if (shape.pieces > 1)
    solve_reduced<Real>(backend_, {pieces_, TridiagonalPass::expand, {}, slab_ends_});
}

template <class Real>
void PartitionedTridiagonal<Real>::join_ranks(const Shape& shape) {
  const int rank = communicator_.ranks().rank();
  slabs_.columns = first_shared(shape.columns, rank + 1) - first_shared(shape.columns, rank);
  if (!std::exchange(networks_shared_, shape.keeps_network)) {
    to_sharers(shape.columns, slab_.network, slabs_.pieces.network, false);
  }
  to_sharers(shape.columns, slab_.source, slabs_.pieces.source, false);
  solve_reduced<Real>(backend_, {slabs_, TridiagonalPass::whole, {}, nullptr});
  to_sharers(shape.columns, slab_ends_, slabs_.ends, true);
}

template <class Real>
template <class T>
void PartitionedTridiagonal<Real>::to_sharers(int columns, T* by_column, T* by_rank, bool back) {
  Exchange exchange;
  for (int peer = 0; peer < communicator_.ranks().size(); ++peer) {
    const int first = first_shared(columns, peer);
    exchange.send(peer, by_column + first, first_shared(columns, peer + 1) - first);
    exchange.receive(peer, by_rank + std::int64_t{peer} * slabs_.columns, slabs_.columns);
  }
  if (back) std::swap(exchange.sends, exchange.receives);
  communicator_.start_exchange(std::move(exchange));
  communicator_.finish_exchange();
}

template <class Real>
int PartitionedTridiagonal<Real>::first_shared(int columns, int rank) const {
  return static_cast<int>(std::int64_t{columns} * rank / communicator_.ranks().size());
}

template class PartitionedTridiagonal<float>;
template class PartitionedTridiagonal<double>;

}  // namespace squall

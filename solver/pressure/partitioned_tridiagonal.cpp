#include "solver/pressure/partitioned_tridiagonal.hpp"

#include <utility>

namespace squall {
namespace {

template <class OfDoubles>
constexpr int values_in = sizeof(OfDoubles) / sizeof(double);

template <class Real>
Segments<Real> allocate_segments(Storage& storage, std::size_t count) {
  return {storage.allocate<Network<Real>>(count), storage.allocate<EndValues<Real>>(count)};
}

template <class Real>
ReducedSystem<Real> allocate_reduced(Storage& storage, std::size_t size) {
  return {.partitions = allocate_segments<Real>(storage, size),
          .nodes = storage.allocate<Node<Real>>(size),
          .ends = storage.allocate<EndValues<Real>>(size)};
}

template <class Real>
void solve_reduced(Backend<Real>& backend, const SolveReducedSystem<Real>& kernel) {
  backend.for_each(List{kernel.system.columns}.region(), kernel);
}

}  // namespace

std::size_t TridiagonalCapacity::bytes(const Subdomain& local) const {
  constexpr int per_slab = values_in<Segment<double>> + values_in<EndValues<double>>;
  constexpr int per_partition = per_slab + values_in<Node<double>>;
  return local.bytes(
      per_partition * partitions +
      (local.slab.has_neighbours ? std::int64_t{per_slab + per_partition} * columns : 0));
}

Traffic tridiagonal_traffic(const Subdomain& local, int solves, std::int64_t columns,
                            bool keeps_network) {
  const int values =
      2 * values_in<EndValues<double>> + (keeps_network ? 0 : values_in<Network<double>>);
  const int others = local.ranks - 1;
  return {.bytes = static_cast<double>(local.bytes(values * columns)) * others / local.ranks,
          .messages = std::int64_t{keeps_network ? 2 : 3} * solves * others};
}

template <class Real>
PartitionedTridiagonal<Real>::PartitionedTridiagonal(const TridiagonalCapacity& capacity,
                                                     Backend<Real>& backend, Storage& storage,
                                                     Communicator& communicator)
    : backend_(backend), communicator_(communicator) {
  const auto [partitions, columns] = capacity;
  if (partitions > 0) partitions_ = allocate_reduced<Real>(storage, partitions);
  if (columns == 0 || communicator.is_alone()) return;
  const int ranks = communicator.ranks().size();
  slab_ = allocate_segments<Real>(storage, columns);
  slab_ends_ = storage.allocate<EndValues<Real>>(columns);
  slabs_ = allocate_reduced<Real>(storage, round_up(columns, ranks));
  slabs_.count = ranks;
}

template <class Real>
void PartitionedTridiagonal<Real>::share_segments() {
  partitions_.count = shape_.partitions;
  partitions_.columns = shape_.columns;
  if (!shape_.spans_ranks) return;
  if (!is_by_slab())
    solve_reduced<Real>(backend_, {partitions_, TridiagonalPass::condense, slab_, nullptr});
  const int rank = communicator_.ranks().rank();
  slabs_.columns = first_shared(rank + 1) - first_shared(rank);
  if (!std::exchange(networks_shared_, shape_.keeps_network))
    to_sharers(slab_.network, slabs_.partitions.network, false);
  to_sharers(slab_.source, slabs_.partitions.source, false);
}

template <class Real>
void PartitionedTridiagonal<Real>::join() {
  if (shape_.spans_ranks) communicator_.finish_exchange(exchange_);
  solve_reduced<Real>(backend_, {shape_.spans_ranks ? slabs_ : partitions_,
                                 TridiagonalPass::whole,
                                 {},
                                 nullptr,
                                 shape_.close});
  if (shape_.spans_ranks) to_sharers(slab_ends_, slabs_.ends, true);
}

template <class Real>
void PartitionedTridiagonal<Real>::find_ends() {
  if (!shape_.spans_ranks) return;
  communicator_.finish_exchange(exchange_);
  if (!is_by_slab())
    solve_reduced<Real>(backend_, {partitions_, TridiagonalPass::expand, {}, slab_ends_});
}

template <class Real>
template <class T>
void PartitionedTridiagonal<Real>::to_sharers(T* by_column, T* by_rank, bool back) {
  Exchange exchange;
  for (int peer = 0; peer < communicator_.ranks().size(); ++peer) {
    const int first = first_shared(peer);
    exchange.send(peer, by_column + first, first_shared(peer + 1) - first);
    exchange.receive(peer, by_rank + std::int64_t{peer} * slabs_.columns, slabs_.columns);
  }
  if (back) std::swap(exchange.sends, exchange.receives);
  exchange_ = communicator_.start_exchange(std::move(exchange));
}

template <class Real>
int PartitionedTridiagonal<Real>::first_shared(int rank) const {
  return static_cast<int>(std::int64_t{shape_.columns} * rank / communicator_.ranks().size());
}

template class PartitionedTridiagonal<float>;
template class PartitionedTridiagonal<double>;

}  // namespace squall

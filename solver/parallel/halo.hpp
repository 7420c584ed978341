// Ghost planes that belong to neighbouring ranks.
#pragma once

#include <initializer_list>
#include <utility>

#include "kernels/core/grid.hpp"
#include "solver/parallel/communicator.hpp"

namespace squall {

// How many ghost planes of a field to fetch on each side.
struct Halo {
  int below = 0;
  int above = 0;
  int known_below = 0;  // of those below, the nearest that this rank has found by itself
};

template <class Value>
struct HaloRequest {
  Value* field;  // may be null
  Halo halo;
};

// A plane goes whole, with its padding, so that it is one run of memory.
template <class Value, class Real>
void start_halo_exchange(Communicator& communicator, const Grid<Real>& grid,
                         std::initializer_list<HaloRequest<Value>> requests) {
  if (communicator.is_alone()) return;
  const Ranks& ranks = communicator.ranks();
  const int lower = (ranks.rank() + ranks.size() - 1) % ranks.size();
  const int upper = (ranks.rank() + 1) % ranks.size();
  const auto [lower_edge, upper_edge] = grid.axis[slab_axis].edge;
  const int planes = grid.cells(slab_axis);
  const std::int64_t plane = grid.layout.strides.plane;
  const Index corner{0, grid.layout.is_2d ? 0 : -grid.layout.ghosts, 0};

  Exchange exchange;
  for (const auto& [field, halo] : requests) {
    const auto [below, above, known] = halo;
    if (field == nullptr) continue;
    Value* first = field + grid.offset(corner);
    if (below > known && upper_edge == Edge::neighbour) {
      exchange.send(upper, first + (planes - below) * plane, (below - known) * plane);
    }
    if (below > known && lower_edge == Edge::neighbour) {
      exchange.receive(lower, first - below * plane, (below - known) * plane);
    }
    if (above > 0 && lower_edge == Edge::neighbour) exchange.send(lower, first, above * plane);
    if (above > 0 && upper_edge == Edge::neighbour) {
      exchange.receive(upper, first + planes * plane, above * plane);
    }
  }
  communicator.start_exchange(std::move(exchange));
}

// For one field. Work that is queued after this sees its ghost planes.
template <class Value, class Real>
void exchange_halo(Communicator& communicator, const Grid<Real>& grid, Value* field, Halo halo) {
  start_halo_exchange<Value>(communicator, grid, {{field, halo}});
  communicator.finish_exchanges();
}

}  // namespace squall

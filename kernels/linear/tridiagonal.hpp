// Tridiagonal systems along the slab axis, one for each mode of the other two:
//     g[k] (x[k] - x[k-1]) + g[k+1] (x[k] - x[k+1]) + lambda width[k] x[k] = -width[k] r[k].
//
// Each is a ring of resistors with a leak and a source at every node; an axis that is not periodic
// has g[0] = 0, unless x is held at 0 on its end. Any stretch of the ring acts on the rest only
// through its two end nodes, and two stretches join by eliminating the node between them. That one
// operation serves rows, threads and ranks alike, in any grouping. It only adds and multiplies
// positive coefficients, so unlike the usual pivot recurrence it does not cancel in single
// precision.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/core/index.hpp"

namespace squall {

template <class Real>
struct EndValues {
  Real low;
  Real high;
};

// The part of a Segment that does not depend on the right-hand side.
template <class Real>
struct Network {
  Real conductance;  // from end to end
  EndValues<Real> leak;
};

template <class Real>
struct Segment {
  Network<Real> network;
  EndValues<Real> source;
};

// An eliminated node, as a function of the ends of the segment that absorbed it.
template <class Real>
struct Node {
  Real from_low;
  Real from_high;
  Real own;

  SQUALL_INLINE Real operator()(const EndValues<Real>& ends) const {
    return (own + from_low * ends.low) + from_high * ends.high;
  }
};

// 1 / x for a normal x. On the GPU a division has a branch for the other cases, across which
// nothing can be scheduled; this refines the hardware's estimate by Newton's method.
template <class Real>
SQUALL_INLINE Real reciprocal(Real x) {
#ifdef __CUDA_ARCH__
  Real y = 0;
  if constexpr (sizeof(Real) == sizeof(float)) {
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  } else {
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
  }
  const Real error = 1 - x * y;
  return y + y * (error + error * error);
#else
  return 1 / x;
#endif
}

// Extends `lower` over `upper`.
template <class Real>
SQUALL_INLINE Node<Real> join(Segment<Real>& lower, const Segment<Real>& upper) {
  Network<Real>& a = lower.network;
  const Network<Real>& b = upper.network;
  const Real leak = a.leak.high + b.leak.low;
  const Real source = lower.source.high + upper.source.low;
  const Real inverse = reciprocal(leak + (a.conductance + b.conductance));
  const Node<Real> node{a.conductance * inverse, b.conductance * inverse, source * inverse};

  // A conductance that has stopped mattering is cut, before it decays into slow subnormals.
  constexpr Real eps = std::numeric_limits<Real>::epsilon();
  a = {node.from_low < eps * eps ? 0 : a.conductance * node.from_high,
       {a.leak.low + node.from_low * leak, b.leak.high + node.from_high * leak}};
  lower.source = {lower.source.low + node.from_low * source,
                  upper.source.high + node.from_high * source};
  return node;
}

// Forward elimination: joins row(0) to row(count - 1), which are Segments, and hands keep(r, node)
// the node that each join eliminates. A bound `Most` on the count unrolls the loop.
template <int Most = 0, class Row, class Keep>
SQUALL_INLINE auto eliminate(int count, const Row& row, const Keep& keep) {
  auto segment = row(0);
  if constexpr (Most == 0) {
    for (int r = 1; r < count; ++r) keep(r, join(segment, row(r)));
  } else {
    SQUALL_UNROLL
    for (int r = 1; r < Most; ++r) {
      if (r < count) keep(r, join(segment, row(r)));
    }
  }
  return segment;
}

// Back substitution, from the values at both ends of all rows: hands put(r, ends) the values at the
// two ends of each row, from the last on. The solution of row r is the high one.
template <int Most = 0, class Real, class NodeAt, class Put>
SQUALL_INLINE void substitute(int count, EndValues<Real> ends, const NodeAt& node_at,
                              const Put& put) {
  const auto solve = [&](int r) SQUALL_INLINE_LAMBDA {
    const Real low = r > 0 ? node_at(r)(ends) : ends.low;
    put(r, EndValues<Real>{low, ends.high});
    ends.high = low;
  };
  if constexpr (Most == 0) {
    for (int r = count - 1; r >= 0; --r) solve(r);
  } else {
    SQUALL_UNROLL
    for (int r = Most - 1; r >= 0; --r) {
      if (r < count) solve(r);
    }
  }
}

// Both ends of the whole ring are one node. The mean mode has no leak at all, and is pinned there.
template <class Real>
SQUALL_INLINE EndValues<Real> close_cycle(const Segment<Real>& ring) {
  const Real leak = ring.network.leak.low + ring.network.leak.high;
  const Real value = leak > 0 ? (ring.source.low + ring.source.high) / leak : 0;
  return {value, value};
}

// What lies beyond the two ends of a whole line.
template <class Real>
struct LineEnds {
  // Whether x is held at 0 at either end. The low one is then tied to that by g[0], and the last
  // node by this conductance; either may be 0.
  bool is_grounded = false;
  Real to_ground = 0;

  SQUALL_INLINE EndValues<Real> operator()(const Segment<Real>& line) const {
    if (!is_grounded) return close_cycle(line);
    return {0, line.source.high / (line.network.leak.high + line.network.conductance + to_ground)};
  }
};

// Segments in memory, by partition and then by column.
template <class Real>
struct Segments {
  Network<Real>* network = nullptr;
  EndValues<Real>* source = nullptr;

  [[nodiscard]] SQUALL_INLINE Segment<Real> get(std::int64_t n) const {
    return {network[n], source[n]};
  }
  SQUALL_INLINE void set(std::int64_t n, const Segment<Real>& segment) const {
    network[n] = segment.network;
    source[n] = segment.source;
  }
};

// A ring that is split into partitions, on one device or many, is solved in two passes.
enum class TridiagonalPass : std::uint8_t {
  whole,
  condense,  // gives the segment of each partition
  expand,    // solves each partition, given its ends
};

// The CPU solves a slab's lines whole. A GPU does so if they fit a block, which saves a pass over
// memory.
constexpr int rows_per_partition(int rows, bool on_gpu) {
  return on_gpu && rows > 1024 ? 256 : rows;
}

template <class Real>
struct TridiagonalSystems {
  Real* values = nullptr;  // [row][column]: r on entry, x on return
  int pitch = 0;           // from row to row
  int columns = 0;
  int rows = 0;
  int rows_per_partition = 0;
  const Real* eigenvalue = nullptr;   // lambda, by column
  const Real* conductance = nullptr;  // g, by row
  const Real* width = nullptr;
  Real scale = 1;  // of r
  LineEnds<Real> close;
  Segments<Real> partitions;
  const EndValues<Real>* ends = nullptr;  // by partition and column
  Real* row_below =
      nullptr;  // optional: receives the low ends, which are the last row of the slab before

  [[nodiscard]] SQUALL_INLINE int partition_count() const {
    return divide_up(rows, rows_per_partition);
  }
  [[nodiscard]] SQUALL_INLINE std::int64_t at(int row, int column) const {
    return std::int64_t{row} * pitch + column;
  }
  // From node k - 1 to node k.
  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int k, Real lambda, Real r) const {
    return {{conductance[k], {0, lambda * width[k]}}, {0, -scale * width[k] * r}};
  }
};

// The reduced system, whose rows are the consecutive partitions of each column.
template <class Real>
struct ReducedSystem {
  Segments<Real> partitions;
  int count = 0;
  int columns = 0;
  Node<Real>* nodes = nullptr;      // at the low end of each partition but the first
  EndValues<Real>* ends = nullptr;  // of each partition

  [[nodiscard]] SQUALL_INLINE Segment<Real> condense(int column) const {
    return eliminate(
        count, [&](std::int64_t n) { return partitions.get(n * columns + column); },
        [&](std::int64_t n, const Node<Real>& node) { nodes[n * columns + column] = node; });
  }

  SQUALL_INLINE void expand(int column, const EndValues<Real>& whole) const {
    substitute(
        count, whole, [&](std::int64_t n) { return nodes[n * columns + column]; },
        [&](std::int64_t n, const EndValues<Real>& partition) {
          ends[n * columns + column] = partition;
        });
  }
};

// A pass over the reduced system, which may itself be one partition of a larger one: `outer` and
// `outer_ends` are that partition's. Launch over a list of the columns.
template <class Real>
struct SolveReducedSystem {
  ReducedSystem<Real> system;
  TridiagonalPass pass = TridiagonalPass::whole;
  Segments<Real> outer;
  const EndValues<Real>* outer_ends = nullptr;
  LineEnds<Real> close{};  // for a whole pass

  SQUALL_INLINE void operator()(const Index& launched) const {
    const auto column = static_cast<int>(List::item(launched));
    if (pass == TridiagonalPass::whole) system.expand(column, close(system.condense(column)));
    if (pass == TridiagonalPass::condense) outer.set(column, system.condense(column));
    if (pass == TridiagonalPass::expand) system.expand(column, outer_ends[column]);
  }
};

}  // namespace squall

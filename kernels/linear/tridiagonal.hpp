// Tridiagonal systems along the slab axis, one for each mode of the other two:
//     g[k] (x[k] - x[k-1]) + g[k+1] (x[k] - x[k+1]) + lambda width[k] x[k] = -width[k] r[k].
//
// Each is a ring of resistors with a leak and a source at every node; a closed axis has g[0] = 0.
// Any stretch of the ring acts on the rest only through its two end nodes, and two stretches join
// by eliminating the node between them. That one operation serves rows, threads and ranks alike,
// in any grouping. It only adds and multiplies positive coefficients, so unlike the usual pivot
// recurrence it does not cancel in single precision.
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

// Both ends of the whole ring are one node. The mean mode has no leak at all, and is pinned there.
template <class Real>
SQUALL_INLINE EndValues<Real> close_cycle(const Segment<Real>& ring) {
  const Real leak = ring.network.leak.low + ring.network.leak.high;
  const Real value = leak > 0 ? (ring.source.low + ring.source.high) / leak : 0;
  return {value, value};
}

// Segments in memory, by piece and then by column.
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

// A ring that is split into pieces, on one device or many, is solved in two passes.
enum class TridiagonalPass : std::uint8_t {
  whole,
  condense,  // gives the segment of each piece
  expand,    // solves each piece, given its ends
};

template <class Real>
struct TridiagonalSystems {
  Real* values = nullptr;  // [row][column]: r on entry, x on return
  int columns = 0;
  int rows = 0;
  int rows_per_piece = 0;
  const Real* eigenvalue = nullptr;   // lambda, by column
  const Real* conductance = nullptr;  // g, by row
  const Real* width = nullptr;
  Real scale = 1;  // of r
  Segments<Real> pieces;
  const EndValues<Real>* ends = nullptr;  // by piece and column

  [[nodiscard]] SQUALL_INLINE int piece_count() const { return divide_up(rows, rows_per_piece); }
  [[nodiscard]] SQUALL_INLINE std::int64_t at(int row, int column) const {
    return std::int64_t{row} * columns + column;
  }
  // From node k - 1 to node k.
  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int k, Real lambda, Real r) const {
    return {{conductance[k], {0, lambda * width[k]}}, {0, -scale * width[k] * r}};
  }
};

// Consecutive pieces of each column's ring. Launch over a list of the columns.
template <class Real>
struct ReducedSystem {
  Segments<Real> pieces;
  int count = 0;
  int columns = 0;
  Node<Real>* nodes = nullptr;      // at the low end of each piece but the first
  EndValues<Real>* ends = nullptr;  // of each piece

  [[nodiscard]] SQUALL_INLINE Segment<Real> condense(int column) const {
    Segment<Real> whole = pieces.get(column);
    for (std::int64_t n = 1; n < count; ++n) {
      nodes[n * columns + column] = join(whole, pieces.get(n * columns + column));
    }
    return whole;
  }

  SQUALL_INLINE void expand(int column, EndValues<Real> rest) const {
    for (std::int64_t n = count - 1; n > 0; --n) {
      const Real low = nodes[n * columns + column](rest);
      ends[n * columns + column] = {low, rest.high};
      rest.high = low;
    }
    ends[column] = rest;
  }
};

// The same passes, over a chain: `outer` and `outer_ends` concern the chain as one piece.
template <class Real>
struct SolveReducedSystem {
  ReducedSystem<Real> system;
  TridiagonalPass pass = TridiagonalPass::whole;
  Segments<Real> outer;
  const EndValues<Real>* outer_ends = nullptr;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const auto column = static_cast<int>(List::item(launched));
    if (pass == TridiagonalPass::whole) system.expand(column, close_cycle(system.condense(column)));
    if (pass == TridiagonalPass::condense) outer.set(column, system.condense(column));
    if (pass == TridiagonalPass::expand) system.expand(column, outer_ends[column]);
  }
};

}  // namespace squall

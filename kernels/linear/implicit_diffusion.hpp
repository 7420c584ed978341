// Crank-Nicolson diffusion, factored by axes and solved for a stage's increment:
//     (1 - t L_0 / 2) (1 - t L_1 / 2) (1 - t L_2 / 2) delta = t L u + the explicit terms,
// where t is the stage's duration and L sums the implicit axes alone. The factors do not touch a
// steady state. Beside a body, the 1 becomes 1 + t nu c, with the wall coefficient c of BodyCell.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/boundary/conditions.hpp"
#include "kernels/immersed/mask.hpp"
#include "kernels/linear/tridiagonal.hpp"
#include "kernels/momentum/projection.hpp"

namespace squall {

// A scalar, or a component of the velocity.
template <class Real>
struct Diffusing {
  int component = no_component;
  Real diffusivity = 0;
  const Real* current = nullptr;  // projected, with ghosts
  Real* next = nullptr;
  BoundaryConditions boundary;
  Mask mask;                                // of a scalar
  const float* wall_coefficient = nullptr;  // as in BodyCell, laid out like a field

  [[nodiscard]] SQUALL_INLINE bool is_boundary_face(const Grid<Real>& grid,
                                                    const Index& cell) const {
    return component != no_component && grid.is_boundary_face(component, cell[component]);
  }
  // The value from which the increment is counted. `carry` is StageInterval::carry(), and c is
  // `component`, which a loop must know as a constant to vectorise.
  [[nodiscard]] SQUALL_INLINE Real base(const Grid<Real>& grid,
                                        const CarriedPressure<Real>& pressure, Real carry, int c,
                                        const Index& cell) const {
    const Real start = current[grid.offset(cell)];
    if (c == no_component) return start;
    return start + carry * pressure.last_impulse(grid, c, cell);
  }
  // By index along axis d: the inverse distance to the point before.
  [[nodiscard]] SQUALL_INLINE const Real* inv_distances(const Grid<Real>& grid, int d) const {
    const Real* between_faces = grid.axis[d].inv_width - 1;
    const Real* between_centres = grid.axis[d].inv_gap;
    return component == d ? between_faces : between_centres;
  }
  [[nodiscard]] SQUALL_INLINE Real second_derivative(const Grid<Real>& grid, int d,
                                                     const Index& cell) const {
    const std::int64_t at = grid.offset(cell);
    const std::int64_t stride = grid.offset(along(d, 1));
    const Real* own = current + at;
    const Real* inv_distance = inv_distances(grid, d) + cell[d];
    const Real* inv_gap = grid.axis[d].inv_gap;
    const Real* inv_width = grid.axis[d].inv_width;
    const Real below = own[-stride] - *own;
    const Real above = own[stride] - *own;
    return ((mask.blocks(d, at) ? 0 : below) * inv_distance[0] +
            (mask.blocks(d, at + stride) ? 0 : above) * inv_distance[1]) *
           (component == d ? inv_gap : inv_width)[cell[d]];
  }
};

// Fields that are solved in the same launches.
template <class Real>
struct DiffusingFields {
  std::array<Diffusing<Real>, 3> field;
  int count = 0;
  CarriedPressure<Real> pressure;
  // The first steps are by the implicit Euler method if they are longer than `smooth_dt`, as a
  // fixed step may be. Crank-Nicolson would overshoot at whatever is rough.
  int smoothing_steps = 0;
  double smooth_dt = 0;

  // The stage's duration times the diffusivity.
  [[nodiscard]] SQUALL_INLINE Real spread(const Diffusing<Real>& one) const {
    return static_cast<Real>(pressure.interval.duration()) * one.diffusivity;
  }
  // How much of the new state's diffusion a stage takes.
  [[nodiscard]] SQUALL_INLINE Real implicitness() const {
    const Clock& clock = pressure.interval.control->clock;
    return clock.step <= smoothing_steps && clock.dt > smooth_dt ? 1 : Real{0.5};
  }
};

// Turns the stage's result into an increment, and adds t L u.
template <class Real>
struct AddDiffusion {
  Grid<Real> grid;
  DiffusingFields<Real> fields;
  std::array<bool, 3> is_implicit;

  SQUALL_INLINE void operator()(const Index& cell) const {
    std::array<Real, 3> increments{};  // all loads come first, so that they overlap
    SQUALL_UNROLL
    for (int n = 0; n < 3; ++n) {
      if (n < fields.count) increments[n] = increment(fields.field[n], cell);
    }
    SQUALL_UNROLL
    for (int n = 0; n < 3; ++n) {
      const Diffusing<Real>& field = fields.field[n];
      if (n < fields.count && !field.is_boundary_face(grid, cell))
        field.next[grid.offset(cell)] = increments[n];
    }
  }

  [[nodiscard]] SQUALL_INLINE Real increment(const Diffusing<Real>& field,
                                             const Index& cell) const {
    Real laplacian = 0;
    SQUALL_UNROLL
    for (int d = 0; d < 3; ++d) {
      if (is_implicit[d]) laplacian += field.second_derivative(grid, d, cell);
    }
    const auto carry = static_cast<Real>(fields.pressure.interval.carry());
    return increment(field.next[grid.offset(cell)],
                     field.base(grid, fields.pressure, carry, field.component, cell),
                     fields.spread(field), laplacian);
  }

  static SQUALL_INLINE Real increment(Real result, Real base, Real spread, Real laplacian) {
    return result - base + spread * laplacian;
  }
};

// The lines of some fields along one axis, cut into partitions: one to a GPU's thread. The CPU
// takes them whole.
struct DiffusionLines {
  static constexpr int rows_per_partition = 16;

  Index cells;
  int axis;
  int fields;
  bool is_cut = true;

  // The other two axes, with the one that is nearer in memory first.
  [[nodiscard]] SQUALL_INLINE int across(int n) const { return n + (axis <= n ? 1 : 0); }
  [[nodiscard]] SQUALL_INLINE int columns() const {
    return cells[across(0)] * cells[across(1)] * fields;
  }
  [[nodiscard]] SQUALL_INLINE int column(int field, const Index& cell) const {
    return cell[across(0)] + cells[across(0)] * (cell[across(1)] + cells[across(1)] * field);
  }
  [[nodiscard]] int partitions() const {
    return is_cut ? divide_up(cells[axis], rows_per_partition) : 1;
  }
  [[nodiscard]] Box launch() const {
    return {.high = {cells[across(0)], cells[across(1)] * fields, partitions()}};
  }
};

// The rows of one field's line, at most so many from a first cell on.
template <class Real>
class DiffusionLine {
 public:
  // What a boundary adds to the diagonal and to the right-hand side of the row beside it.
  struct EndTerms {
    Real leak = 0;
    Real source = 0;
  };

  SQUALL_INLINE DiffusionLine(const Grid<Real>& grid, const Diffusing<Real>& field,
                              const DiffusingFields<Real>& fields, int axis, const Index& first,
                              int rows)
      : grid_(grid),
        field_(field),
        pressure_(fields.pressure),
        d_(axis),
        first_(first),
        start_(grid.offset(first)),
        stride_(grid.offset(along(axis, 1))),
        carry_(static_cast<Real>(pressure_.interval.carry())),
        spread_(fields.spread(field)),
        implicit_spread_(spread_ * fields.implicitness()),
        inv_distance_(field.inv_distances(grid, axis) + first[axis]),
        width_(grid.axis[axis].width + first[axis]) {
    const bool normal = field.component == axis;
    const bool all_on_boundary = !normal && field.is_boundary_face(grid, first);
    const auto [lower, upper] = grid.axis[axis].edge;
    const int none = std::numeric_limits<int>::max();
    lowest_ = lower == Edge::physical ? (normal ? 1 : 0) - first[axis] : -1;
    highest_ = upper == Edge::physical ? grid.cells(axis) - 1 - first[axis] : none;
    if (all_on_boundary) lowest_ = none;
    for (int side = 0; side < 2; ++side) {
      const int r = side == 0 ? lowest_ : highest_;
      const EndTerms terms =
          r >= 0 && r < rows && !is_boundary_face(r) ? end_terms(r, side) : EndTerms{};
      (side == 0 ? lower_end_ : upper_end_) = terms;
    }
  }

  [[nodiscard]] SQUALL_INLINE bool is_boundary_face(int r) const { return r < lowest_; }
  [[nodiscard]] SQUALL_INLINE Real& next(int r) const { return field_.next[at(r)]; }

  [[nodiscard]] SQUALL_INLINE Real base(int r) const {
    return field_.base(grid_, pressure_, carry_, field_.component, shifted(first_, d_, r));
  }

  [[nodiscard]] SQUALL_INLINE Segment<Real> row(int r, Real increment) const {
    if (is_boundary_face(r)) return boundary_row();
    return row_of(conductance(r), mass(r), ends(r), increment);
  }

  static SQUALL_INLINE Segment<Real> boundary_row() { return {{0, {0, 1}}, {0, 0}}; }
  static SQUALL_INLINE Segment<Real> row_of(Real conductance, Real mass, const EndTerms& ends,
                                            Real increment) {
    return {{conductance, {0, mass + ends.leak}}, {0, mass * increment + ends.source}};
  }

  // The parts of a row. Those of a parallel line are found by its offset in memory, `aside`.
  [[nodiscard]] SQUALL_INLINE Real conductance(int r, std::int64_t aside = 0) const {
    return r == lowest_ ? 0 : link(r, aside);
  }
  [[nodiscard]] SQUALL_INLINE Real mass(int r, std::int64_t aside = 0) const {
    constexpr Real immovable = 1e12;
    const Real length = field_.component == d_ ? (width_[r - 1] + width_[r]) / 2 : width_[r];
    if (field_.wall_coefficient == nullptr) return length;
    const Real inertia = 1 + spread_ * field_.wall_coefficient[at(r) + aside];
    return length * (inertia < immovable ? inertia : immovable);
  }
  [[nodiscard]] SQUALL_INLINE EndTerms ends(int r) const {
    const EndTerms lower = r == lowest_ ? lower_end_ : EndTerms{};
    const EndTerms upper = r == highest_ ? upper_end_ : EndTerms{};
    return {lower.leak + upper.leak, lower.source + upper.source};
  }
  // The rows beside the boundaries, which may lie outside the partition.
  [[nodiscard]] SQUALL_INLINE int end_row(int side) const { return side == 0 ? lowest_ : highest_; }

 private:
  [[nodiscard]] SQUALL_INLINE std::int64_t at(int r) const { return start_ + r * stride_; }
  // The coupling to the row before.
  [[nodiscard]] SQUALL_INLINE Real link(int r, std::int64_t aside = 0) const {
    const Real open = implicit_spread_ * inv_distance_[r];
    return field_.mask.blocks(d_, at(r) + aside) ? 0 : open;
  }

  // The increment beyond the boundary is that of an open face, or else follows the ghost rule for
  // the change in the condition's amount over the stage.
  [[nodiscard]] SQUALL_INLINE EndTerms end_terms(int r, int side) const {
    const Real conductance = link(r + side);
    if (field_.component == d_) {
      const std::int64_t face = at(r + 2 * side - 1);
      const Real change = grid_.axis[d_].open[side] ? field_.next[face] - field_.current[face] : 0;
      return {conductance, conductance * change};
    }
    const BoundaryCondition& end = field_.boundary[d_][side];
    Real change = 0;
    if (end.amount.varies()) {
      const StageInterval& interval = pressure_.interval;
      Variables place =
          grid_.on_boundary(field_.component, d_, side, shifted(first_, d_, r), interval.start());
      const double before = end.amount(place);
      place[time_variable] = interval.end();
      change = static_cast<Real>(end.amount(place) - before);
    }
    const GhostRule<Real> ghost = end.ghost_rule(conductance * change, width_[r]);
    return {(1 - ghost.sign) * conductance, ghost.offset};
  }

  const Grid<Real>& grid_;
  const Diffusing<Real>& field_;
  const CarriedPressure<Real>& pressure_;
  int d_;
  Index first_;
  std::int64_t start_;
  std::int64_t stride_;
  Real carry_;
  Real spread_;  // diffusivity times duration
  Real implicit_spread_;
  const Real* inv_distance_;
  const Real* width_;
  int lowest_;
  int highest_;
  EndTerms lower_end_;
  EndTerms upper_end_;
};

// One pass of the tridiagonal solve along one axis. The last axis turns the increment into a state.
template <class Real>
struct SolveDiffusion {
  Grid<Real> grid;
  DiffusingFields<Real> fields;
  DiffusionLines shape;
  bool is_last;
  TridiagonalPass pass;
  Segments<Real> partitions;
  const EndValues<Real>* ends;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const int d = shape.axis;
    const int lines = shape.cells[shape.across(1)];
    const Index first =
        shifted(shifted(along(shape.across(0), launched[0]), shape.across(1), launched[1] % lines),
                d, launched[2] * DiffusionLines::rows_per_partition);
    const DiffusionLine<Real> line(grid, fields.field[launched[1] / lines], fields, d, first,
                                   DiffusionLines::rows_per_partition);
    const int rows = std::min(int{DiffusionLines::rows_per_partition}, shape.cells[d] - first[d]);
    const std::int64_t place = std::int64_t{launched[2]} * shape.columns() + launched[0] +
                               std::int64_t{launched[1]} * shape.cells[shape.across(0)];

    solve(line, rows, place);
  }

 private:
  SQUALL_INLINE void solve(const DiffusionLine<Real>& line, int rows, std::int64_t place) const {
    constexpr int most = DiffusionLines::rows_per_partition;
    std::array<Node<Real>, most> nodes{};
    SQUALL_UNROLL
    for (int r = 0; r < most; ++r) {
      if (r < rows) nodes[r].own = line.next(r);
    }
    const Segment<Real> segment = eliminate<most>(
        rows, [&](int r) { return line.row(r, nodes[r].own); },
        [&](int r, const Node<Real>& node) { nodes[r] = node; });
    if (pass == TridiagonalPass::condense) return partitions.set(place, segment);

    std::array<Real, most> values{};
    substitute<most>(
        rows, ends[place], [&](int r) { return nodes[r]; },
        [&](int r, const EndValues<Real>& row) { values[r] = row.high; });
    SQUALL_UNROLL
    for (int r = 0; r < most; ++r) {
      if (is_last && r < rows) values[r] += line.base(r);
    }
    SQUALL_UNROLL
    for (int r = 0; r < most; ++r) {
      if (r < rows && !line.is_boundary_face(r)) line.next(r) = values[r];
    }
  }
};

}  // namespace squall

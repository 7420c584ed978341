// What the moving walls push out of the cells that they cut. Continuity is
//
//     div(flux) = S,    S = a . u_b,
//
// with the area vector a of the wall over the cell's volume. Over a whole body, S adds up to 0.
#pragma once

#include <cmath>

#include "kernels/boundary/open_faces.hpp"
#include "kernels/immersed/cut_operator.hpp"
#include "kernels/motion/momentum.hpp"
#include "kernels/motion/shares.hpp"

namespace squall {

// Each times its cell's volume.
struct SourceSums {
  double net = 0;
  double swept = 0;  // the part of that which is a . u_b, or its rate; as a piston has it
  double area = 0;
  double gross = 0;     // the area times the wall's speed
  Momentum momentum{};  // that the fluxes lack: see MovingCut::excess

  SQUALL_INLINE void merge(const SourceSums& other) {
    net += other.net;
    swept += other.swept;
    area += other.area;
    gross += other.gross;
    momentum.merge(other.momentum);
  }
};

// The pressure between steps comes from the rate of that equation. In the body's frame the shares
// do not change, so there it is div(A Dw/Dt) = 0, and the source is div(A (du/dt - Dw/Dt)). That
// leaves out the noise with which a wall crosses the mesh. This kernel writes what is in those
// brackets, times A, into fields. Launch over Band::by_face().
template <class Real>
struct FindCarriedRates {
  BandFlow<Real> flow;
  Real viscosity;
  Components<Real> rates;

  SQUALL_INLINE void operator()(const Index& launched) const {
    with_face(flow, launched, [&](auto c, std::int64_t n) SQUALL_INLINE_LAMBDA {
      const MovingCut& cut = flow.band.moving.cuts[n];
      const CutStencil<Real> u(flow, flow.band.cells[n].cell);
      Real& rate = rates[c][u.open.at] = 0;
      if (cut.body < 0 || u.open(c, here()) == 0 || flow.grid.is_boundary_face(c, u.cell[c]))
        return;
      const FaceAtMovingWall<Real, decltype(c)::value> face(u,
                                                            flow.band.moving.placements[cut.body]);
      rate = u.open(c, here()) * face.carried_rate(flow.band.cells[n].holding(c, viscosity));
    });
  }
};

template <class Real>
struct FindWallSources {
  using Accumulator = SourceSums;

  CutOperator<Real> projection;
  Mask mask;
  Components<const Real> rates;  // of FindCarriedRates, for the rate of the equation; else null
  Real* sources;

  [[nodiscard]] Region region() const { return projection.band.region(); }

  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& sums) const {
    const Grid<Real>& grid = projection.grid;
    const Band& band = projection.band;
    const std::int64_t n = List::item(launched);
    const MovingCut& cut = band.moving.cuts[n];
    sources[n] = 0;
    if (!cut.is_beside) return;
    const Index cell = band.cells[n].cell;
    const Placement& body = band.moving.placements[cut.body];
    const Point arm = body.arm(grid, cell);
    Screw velocity{};
    if (rates[0] == nullptr) velocity.merge(body.velocity);
    if (rates[0] != nullptr && !body.travels) velocity.merge(body.acceleration);
    const Point speed = velocity.at(arm);
    const Point kick = band.moving.responses[cut.body].kick.at(arm);
    double source = dot(cut.area_vector(), speed) + dot(projection.yielding_area(n), kick);
    const bool adds_rate = rates[0] != nullptr && body.travels;  // which the rates hold
    const double swept =
        source + (adds_rate ? dot(cut.area_vector(), body.acceleration.at(arm)) : 0);
    const bool is_at_wall =
        mask.has(Mask::moving, grid.offset(cell)) || sees_moving_body(grid, mask, cell, 1);
    for (int d = 0; d < 3 && adds_rate && is_at_wall; ++d) {
      if (!grid.spans(d)) continue;
      const std::int64_t above = grid.offset(grid.upper_face(d, cell));
      const bool is_shut = grid.is_boundary_face(d, cell[d] + 1) || band.apertures[d][above] == 0;
      const Real upper = is_shut ? 0 : rates[d][above];
      source += outflow(rates[d][grid.offset(cell)], upper, grid.axis[d].inv_width[cell[d]]);
    }
    sources[n] = static_cast<Real>(source);
    const double size = volume(grid.spacings(cell), no_component);
    sums.merge({source * size, swept * size, norm(cut.area_vector()) * size,
                norm(cut.area_vector()) * (norm(speed) + norm(kick) + least_speed<Real>)*size});
    for (int d = 0; d < 3 && rates[0] == nullptr; ++d)
      sums.momentum[d] += cut.excess[d] * speed[d] * size;
  }
};

// Lets the outflows take what the walls sweep. Launch over the cells beside them.
template <class Real>
struct PassWallSources {
  Grid<Real> grid;
  Apertures apertures;
  const SourceSums* sums;
  const BoundaryFlux* flux;
  Components<Real> velocity;

  SQUALL_INLINE void operator()(const Index& cell, int box) const {
    const BoundaryFace end(cell, box);
    const std::int64_t at = grid.offset(end.face());
    velocity[end.d][at] += static_cast<Real>(
        end.outwards() * fluid_mean(sums->swept, flux->outlet_area) * apertures[end.d][at]);
  }
};

// Launch over a single cell.
struct AddWallMomentum {
  const SourceSums* sums;
  Control* control;

  SQUALL_INLINE void operator()(const Index& /*only*/) const {
    control->momentum.merge(sums->momentum);
  }
};

// Takes the sources from the divergence. Where bodies meet, a little is left of their sum, which no
// pressure could remove; the walls take that back evenly. Launch over the band.
template <class Real>
struct TakeWallSources {
  Band band;
  const Real* sources;
  const SourceSums* sums;
  bool has_outlet;  // which takes what the walls sweep
  Real* divergence;
  TransformOrder order;

  SQUALL_INLINE void operator()(const Index& launched) const {
    const std::int64_t n = List::item(launched);
    const MovingCut& cut = band.moving.cuts[n];
    if (!cut.is_beside) return;
    const double surplus = fluid_mean(sums->net - (has_outlet ? sums->swept : 0), sums->area);
    divergence[order(band.cells[n].cell)] -=
        sources[n] - static_cast<Real>(surplus * norm(cut.area_vector()));
  }
};

// What each moving body is within a cell of, as bits.
struct Touches {
  static constexpr unsigned fixed_body = 64;  // the lower ones are the domain's faces 2 d + side
  static constexpr unsigned moving_body = 128;

  std::array<std::uint64_t, most_moving_bodies / 8> words{};

  [[nodiscard]] SQUALL_INLINE unsigned of(int body) const {
    return words[body / 8] >> body % 8 * 8 & 255U;
  }
  SQUALL_INLINE void add(int body, unsigned bits) {
    words[body / 8] |= std::uint64_t{bits} << body % 8 * 8;
  }
  SQUALL_INLINE void merge(const Touches& other) {
    for (std::size_t n = 0; n < words.size(); ++n) words[n] |= other.words[n];
  }
};

template <class Real>
struct TouchReduction {
  using Accumulator = Touches;

  Grid<Real> grid;
  Band band;
  const std::uint8_t* owners;  // of the nodes

  [[nodiscard]] Region region() const { return band.region(); }

  // A wall counts once the body covers a node on it. An open face must keep two cells clear.
  SQUALL_INLINE void operator()(const Index& launched, int /*box*/, Accumulator& touches) const {
    const MovingCut& cut = band.moving.cuts[List::item(launched)];
    if (!cut.is_beside) return;
    const Index cell = band.cells[List::item(launched)].cell;
    const NodeField& nodes = band.moving.nodes;
    for (int corner = 0; corner < 8; ++corner) {
      const std::int64_t node = nodes.corner(cell, corner);
      const bool is_solid = nodes.values[node] <= 0;
      unsigned bits = 0;
      for (int d = 0; d < 3; ++d) {
        const int side = corner >> d & 1;
        if (!grid.spans(d)) continue;
        if (grid.touches(d, side, cell[d]) && (is_solid || grid.axis[d].open[side]))
          bits |= 1U << (2 * d + side);
        if (is_solid && band.moving.fixed[d][grid.offset(shifted(cell, d, side))] < 1)
          bits |= Touches::fixed_body;
      }
      if (const int owner = owners[node]; is_solid && owner != cut.body) {
        touches.add(owners[node], Touches::moving_body);
        bits |= Touches::moving_body;
      }
      touches.add(cut.body, bits);
    }
  }
};

}  // namespace squall

#include "solver/boundary/outlet_numbers.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "solver/boundary/hydrostatics.hpp"
#include "solver/errors.hpp"
#include "solver/geometry/measures.hpp"
#include "solver/state.hpp"

namespace squall {
namespace {

using Bytes = std::vector<std::uint8_t>;

// This rank's mask, on the host.
template <class Real>
Bytes download_mask(State<Real>& state) {
  if (!state.bodies.any()) return {};
  const Layout& layout = state.grid.layout;
  Bytes bits(layout.size);
  state.device.copy(bits.data(), state.bodies.mask().bits - layout.origin, bits.size());
  state.device.wait();
  return bits;
}

// For each cell beside one end of the whole mesh, the bits of Mask::face(): for the end's own axis
// that of the face on the end, and for the others those of the cell's lower faces.
template <class Real>
Bytes blocked_faces(State<Real>& state, const Mask& mask, int box, const Box& own) {
  const Grid<Real>& grid = state.grid;
  const Index extent = OutletNumbers::layer(state.axes.cells, box / 2);
  Bytes mine(volume(extent));
  if (mask.bits == nullptr) return mine;
  for (std::int64_t n = 0; n < volume(own.extent()); ++n) {
    const BoundaryFace end(shifted(unflatten(n, own.extent()), box / 2, own.low[box / 2]), box);
    for (int d = 0; d < 3; ++d) {
      if (!mask.blocks(d, grid.offset(d == end.d ? end.face() : end.cell))) continue;
      mine[OutletNumbers::place(extent, end.d, shifted(end.cell, slab_axis, grid.first_plane))] |=
          Mask::face(d);
    }
  }
  Ranks& ranks = state.communicator.ranks();
  Bytes all(mine.size() * ranks.size());
  ranks.gather_all(std::as_bytes(std::span(mine)), std::as_writable_bytes(std::span(all)));
  for (std::size_t n = 0; n < all.size(); ++n) mine[n % mine.size()] |= all[n];
  return mine;
}

// The layer of cells beside one end.
class Layer {
 public:
  Layer(const Index& cells, int across, const std::array<bool, 3>& periodic, Bytes blocked)
      : extent_(OutletNumbers::layer(cells, across)),
        across_(across),
        periodic_(periodic),
        blocked_(std::move(blocked)),
        numbers_(blocked_.size(), OutletNumbers::none) {}

  // Gives each of its parts the next number.
  const Bytes& number_from(int& count) {
    for (std::int64_t n = 0; n < volume(extent_); ++n) {
      if (!is_new(unflatten(n, extent_))) continue;
      if (count == most_outlets) {
        throw InputError(fmt::format(
            "the bodies cut the outflows into more than {} separate parts; end them short of the "
            "outflow, so that the streams rejoin",
            most_outlets));
      }
      flood(unflatten(n, extent_), static_cast<std::uint8_t>(count++));
    }
    return numbers_;
  }

 private:
  [[nodiscard]] std::int64_t place(const Index& cell) const {
    return OutletNumbers::place(extent_, across_, cell);
  }
  [[nodiscard]] bool is_blocked(int d, const Index& cell) const {
    return (blocked_[place(cell)] & Mask::face(d)) != 0;
  }
  [[nodiscard]] bool is_new(const Index& cell) const {
    return !is_blocked(across_, cell) && numbers_[place(cell)] == OutletNumbers::none;
  }

  void flood(const Index& first, std::uint8_t number) {
    numbers_[place(first)] = number;
    for (std::vector<Index> front{first}; !front.empty();) {
      const Index cell = front.back();
      front.pop_back();
      for (int face = 0; face < 6; ++face) {
        const int d = face / 2;
        const bool up = face % 2 == 1;
        Index next = shifted(cell, d, up ? 1 : -1);
        if (periodic_[d]) next[d] = (next[d] + extent_[d]) % extent_[d];
        if (next[d] < 0 || next[d] == extent_[d]) continue;
        if (is_blocked(d, up ? next : cell) || !is_new(next)) continue;
        numbers_[place(next)] = number;
        front.push_back(next);
      }
    }
  }

  Index extent_;
  int across_;
  std::array<bool, 3> periodic_;
  Bytes blocked_;
  Bytes numbers_;
};

void add_ambient_pressure(const Case& setup, const Axes& axes, int end, const Bytes& numbers,
                          OutletPressures& ambient) {
  const std::vector<double> pressure = hydrostatic_pressure(setup, axes, end);
  const Index layer = OutletNumbers::layer(axes.cells, end / 2);
  for (std::int64_t n = 0; n < volume(layer); ++n) {
    if (numbers[n] == OutletNumbers::none) continue;
    const Index cell = unflatten(n, layer);
    double area = 1;
    for (const int d : {(end / 2 + 1) % 3, (end / 2 + 2) % 3}) {
      area *= cell_width(setup.mesh, axes.user[d], cell[d]);
    }
    ambient.integral[numbers[n]] += pressure[n] * area;
    ambient.area[numbers[n]] += area;
  }
}

}  // namespace

template <class Real>
NumberedOutlets number_outlets(State<Real>& state, const Case& setup) {
  const Axes& axes = state.axes;
  const Bytes bits = download_mask(state);
  const Mask mask{bits.empty() ? nullptr : bits.data() + state.grid.layout.origin};
  const Region own = beside_outflows(state.grid, state.given.walls);
  const std::array periodic{setup.is_periodic(axes.user[0]), setup.is_periodic(axes.user[1]),
                            setup.is_periodic(axes.user[2])};
  OutletNumbers outlets{axes.cells, state.grid.first_plane};
  OutletPressures ambient;
  for (int box = 0; box < 6; ++box) {
    if (setup.boundary[axes.user[box / 2]][box % 2].kind != BoundaryKind::outflow) continue;
    Layer layer(axes.cells, box / 2, periodic, blocked_faces(state, mask, box, own.boxes[box]));
    const Bytes& numbers = layer.number_from(outlets.count);
    outlets.by_end[box] = state.storage.upload(numbers);
    add_ambient_pressure(setup, axes, box, numbers, ambient);
  }
  return {outlets, ambient};
}

template NumberedOutlets number_outlets(State<float>&, const Case&);
template NumberedOutlets number_outlets(State<double>&, const Case&);

}  // namespace squall

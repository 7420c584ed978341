// Initial fields: expressions plus noise.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/grid.hpp"

namespace squall {

// The output function of SplitMix64 (Steele, Lea & Flood, OOPSLA 2014).
SQUALL_INLINE std::uint64_t scramble(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

// Sets one velocity component or scalar. Launch over its points, an open upper boundary included.
template <class Real>
struct SetInitialField {
  Grid<Real> grid;
  Formula formula;
  double noise;
  std::uint64_t seed;
  Index user_axis;  // the user's axis of each internal axis
  int component;
  Real* field;

  SQUALL_INLINE void operator()(const Index& cell) const {
    const bool impermeable =
        component != no_component && grid.is_impermeable(component, cell[component]);
    const double value = formula(grid.variables(component, cell, 0)) + noise * random(cell);
    field[grid.offset(cell)] = impermeable ? 0 : static_cast<Real>(value);
  }

  // Uniform in [-1, 1). The value depends only on the seed and on the cell and component in the
  // user's axes, so the noise is the same on any device and any number of ranks.
  [[nodiscard]] SQUALL_INLINE double random(const Index& cell) const {
    constexpr unsigned bits_per_axis = 20;
    const Index global = shifted(cell, slab_axis, grid.first_plane);
    const int stream = component == no_component ? 3 : user_axis[component];
    std::uint64_t place = static_cast<std::uint64_t>(stream) << (3 * bits_per_axis);
    for (int d = 0; d < 3; ++d) {
      place |= static_cast<std::uint64_t>(global[d]) << (bits_per_axis * user_axis[d]);
    }
    return static_cast<double>(scramble(scramble(seed) ^ scramble(place)) >> 11U) * 0x1p-52 - 1;
  }
};

}  // namespace squall

// Accessors for a cell-centred field: field(offset) is its value near the current cell.
#pragma once

#include <cstdint>

#include "kernels/core/grid.hpp"

namespace squall {

// The field that a tile of the GPU's stage kernel holds in addition to the velocity.
enum class ExtraField : std::uint8_t { nothing, eddy_viscosity, scalar };

template <class Real>
struct CentreStencil {
  const Real* own;
  const Strides& strides;

  SQUALL_INLINE Real operator()(const Index& offset) const { return own[strides(offset)]; }
};

// An accessor for `field` around the cell of `u`, which reads u's tile if that holds the field.
template <ExtraField Field, class Real, class Stencil>
SQUALL_INLINE auto field_around(const Stencil& u, const Real* field, const Grid<Real>& grid,
                                const Index& cell) {
  if constexpr (requires { requires Stencil::extra == Field; }) {
    return u.extra_field();
  } else {
    return CentreStencil<Real>{field + grid.offset(cell), grid.layout.strides};
  }
}

}  // namespace squall

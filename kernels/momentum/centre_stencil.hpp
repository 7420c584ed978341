// Accessors for a field at the cell centres: field(offset) is its value near the cell in hand.
#pragma once

#include <cstdint>

#include "kernels/core/grid.hpp"

namespace squall {

// The field that a GPU's tile holds beside the velocity.
enum class ExtraField : std::uint8_t { nothing, eddy_viscosity, scalar };

template <class Real>
struct CentreStencil {
  const Real* own;
  const Strides& strides;

  SQUALL_INLINE Real operator()(const Index& offset) const { return own[strides(offset)]; }
};

// Around the cell of `u`: from its tile if that holds the field, else from memory.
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

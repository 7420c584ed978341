// The right-hand side of the momentum equation, composed of its terms.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <type_traits>

#include "kernels/forcing/products.hpp"
#include "kernels/momentum/wide_stencil.hpp"
#include "kernels/turbulence/stress.hpp"

namespace squall {

// A scalar that accelerates the fluid (Boussinesq).
template <class Real>
struct Buoyant {
  const Real* field = nullptr;  // with ghosts
  std::array<Real, 3> acceleration{};
};

template <class Real>
struct MomentumEquation {
  std::array<Real, 3> viscosity{};  // by axis; 0 where diffusion is implicit
  WideScheme<Real> wide;            // if the layout has a radius of 2
  CflCoefficients<Real> cfl_coefficients;
  std::array<SumOfProducts, 3> forcing;
  std::array<Real, 3> constant_acceleration{};  // its constants, in the stage's precision
  bool has_whole_tables = false;
  const Buoyant<Real>* buoyant = nullptr;
  int buoyant_count = 0;
  Buoyant<Real> first_buoyant{};         // a copy of buoyant[0], as there is seldom a second
  const Real* eddy_viscosity = nullptr;  // with ghosts

  [[nodiscard]] bool has_products() const {
    return std::ranges::any_of(forcing, std::identity{}, &SumOfProducts::first_drag);
  }
};

// The body forces that a stage is compiled for: a constant acceleration alone, with a forcing that
// varies, or with one buoyant scalar; or any combination.
enum class Forces : std::uint8_t { constant, products, buoyancy, any };

// The acceleration of component c by buoyancy and the forcing's constant. Each device adds the
// forcing's products in a loop of their own.
template <Forces Kinds, class Real, class Stencil>
SQUALL_INLINE Real body_force(const Grid<Real>& grid, const MomentumEquation<Real>& equation,
                              const Stencil& u, int c, const Index& cell) {
  Real rate = equation.constant_acceleration[c];
  if constexpr (Kinds >= Forces::buoyancy) {
    const auto lift = [&](const Buoyant<Real>& scalar) {
      const auto field = field_around<ExtraField::scalar>(u, scalar.field, grid, cell);
      if (scalar.acceleration[c] == 0) return Real{0};
      return scalar.acceleration[c] * (Real{0.5} * (field(here()) + field(along(c, -1))));
    };
    if constexpr (Kinds == Forces::buoyancy) {
      rate += lift(equation.first_buoyant);
    } else {
      for (int n = 0; n < equation.buoyant_count; ++n) rate += lift(equation.buoyant[n]);
    }
  }
  return rate;
}

// The stencil that a stage is compiled for: of radius 1; or of radius 2, for damping, for fourth
// order or for both.
enum class Reach : std::uint8_t { narrow, damped, wide, wide_damped };

// The terms that a stage is compiled for, so that a flow pays only for those that it has. With a
// wide stencil, uniform planes must also be periodic.
template <int Dimensions, bool UniformPlanes, Forces Kinds, bool HasEddyViscosity,
          Reach Width = Reach::narrow>
struct Terms {
  static constexpr Reach reach = Width;
  static constexpr int radius = Width == Reach::narrow ? 1 : 2;
  static constexpr int dimensions = Dimensions;
  static constexpr bool uniform_planes = UniformPlanes;
  static constexpr Forces forces = Kinds;
  static constexpr bool has_products = Kinds == Forces::products || Kinds == Forces::any;
  static constexpr bool eddy_viscous = HasEddyViscosity;

  template <class Real>
  static SQUALL_INLINE bool has_eddy_viscosity(const MomentumEquation<Real>& equation) {
    return HasEddyViscosity && (Kinds != Forces::any || equation.eddy_viscosity != nullptr);
  }

  // du_c/dt without the pressure gradient and the forcing's products.
  template <class Real, class Stencil>
  static SQUALL_INLINE Real tendency(const Grid<Real>& grid, const MomentumEquation<Real>& equation,
                                     const Stencil& u, const Spacings<Real>& spacing, int c,
                                     const Index& cell) {
    const Real force = body_force<Kinds>(grid, equation, u, c, cell);
    Real rate = 0;
    if constexpr (Width == Reach::narrow) {
      rate = add_transport(force, u, spacing, equation.viscosity, c);
    } else if constexpr (Width == Reach::damped) {
      rate = add_damping(add_transport(force, u, spacing, equation.viscosity, c), grid,
                         equation.wide, u, spacing, c, cell);
    } else {
      rate = add_wide_transport<UniformPlanes, Width == Reach::wide_damped>(
          force, grid, equation.wide, u, spacing, equation.viscosity, c, cell);
    }
    if (!has_eddy_viscosity(equation)) return rate;
    const auto eddy =
        field_around<ExtraField::eddy_viscosity>(u, equation.eddy_viscosity, grid, cell);
    return add_eddy_transport(rate, u, eddy, spacing, c);
  }

  // The CFL rate of this cell, eddy viscosity included.
  template <class Real, class Stencil>
  static SQUALL_INLINE Real rate(const Grid<Real>& grid, const MomentumEquation<Real>& equation,
                                 const Stencil& u, const Spacings<Real>& spacing,
                                 const Index& cell) {
    const Real resolved = cfl_rate(u, spacing, equation.cfl_coefficients);
    if (!has_eddy_viscosity(equation)) return resolved;
    const auto eddy =
        field_around<ExtraField::eddy_viscosity>(u, equation.eddy_viscosity, grid, cell);
    return resolved + eddy_rate(eddy(here()), spacing, equation.cfl_coefficients);
  }
};

// Calls `use` with the number of dimensions as a type.
template <class Use>
void with_dimensions(const Layout& layout, const Use& use) {
  layout.is_2d ? use(std::integral_constant<int, 2>{}) : use(std::integral_constant<int, 3>{});
}

// Calls `use` with the Terms of a flow whose stencil has a radius of 1.
template <class Real, class Use>
void with_terms(const Grid<Real>& grid, const MomentumEquation<Real>& equation, const Use& use) {
  with_dimensions(grid.layout, [&]<int Dimensions>(std::integral_constant<int, Dimensions>) {
    constexpr bool in_3d = Dimensions == 3;  // only a 3D flow may have an eddy viscosity
    const bool uniform = grid.has_uniform_planes();
    const bool buoyant = equation.buoyant_count == 1;
    const bool eddy_viscous = equation.eddy_viscosity != nullptr;
    const bool products = equation.has_products();
    if (equation.buoyant_count > 1 || (products && (buoyant || eddy_viscous))) {
      return use(Terms<Dimensions, false, Forces::any, in_3d>{});
    }
    if (products && uniform) return use(Terms<Dimensions, true, Forces::products, false>{});
    if (products) return use(Terms<Dimensions, false, Forces::products, false>{});
    if (eddy_viscous && buoyant) return use(Terms<Dimensions, false, Forces::buoyancy, in_3d>{});
    if (eddy_viscous && uniform) return use(Terms<Dimensions, true, Forces::constant, in_3d>{});
    if (eddy_viscous) return use(Terms<Dimensions, false, Forces::constant, in_3d>{});
    if (buoyant && uniform) return use(Terms<Dimensions, true, Forces::buoyancy, false>{});
    if (buoyant) return use(Terms<Dimensions, false, Forces::buoyancy, false>{});
    if (uniform) return use(Terms<Dimensions, true, Forces::constant, false>{});
    return use(Terms<Dimensions, false, Forces::constant, false>{});
  });
}

// The same for a radius of 2. Its kernels are large, so fewer combinations have their own.
template <class Real, class Use>
void with_wide_terms(const Grid<Real>& grid, const MomentumEquation<Real>& equation,
                     const Use& use) {
  const bool is_simple = !equation.has_products() && equation.eddy_viscosity == nullptr;
  const int buoyant = equation.buoyant_count;
  using enum Reach;
  if (grid.layout.is_2d) {
    if (is_simple && buoyant == 0)
      return use(Terms<2, false, Forces::constant, false, wide_damped>{});
    return use(Terms<2, false, Forces::any, false, wide_damped>{});
  }
  if (equation.wide.advection == 0 && !equation.has_products() && buoyant == 0) {
    return is_simple ? use(Terms<3, false, Forces::constant, false, damped>{})
                     : use(Terms<3, false, Forces::constant, true, damped>{});
  }
  const bool unbounded = grid.has_uniform_planes() && grid.has_periodic_planes();
  if (is_simple && unbounded && buoyant == 0 && equation.wide.damping == 0) {
    return use(Terms<3, true, Forces::constant, false, wide>{});
  }
  if (is_simple && unbounded && buoyant == 0)
    return use(Terms<3, true, Forces::constant, false, wide_damped>{});
  if (is_simple && unbounded && buoyant == 1)
    return use(Terms<3, true, Forces::buoyancy, false, wide_damped>{});
  if (is_simple && buoyant == 0)
    return use(Terms<3, false, Forces::constant, false, wide_damped>{});
  if (unbounded && buoyant == 0 && equation.eddy_viscosity == nullptr)
    return use(Terms<3, true, Forces::products, false, wide_damped>{});
  use(Terms<3, false, Forces::any, true, wide_damped>{});
}

}  // namespace squall

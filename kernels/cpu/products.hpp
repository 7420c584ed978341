// A sum of products over a strip of cells, term by term, so that each loop vectorises.
#pragma once

#include "kernels/cpu/loops.hpp"
#include "kernels/forcing/products.hpp"

namespace squall::cpu {

// Adds `scale` times the explicit terms, at the points of component c. stencil_at(cell) gives an
// accessor for the velocity.
template <class Real, class StencilAt>
SQUALL_INLINE void add_products(const SumOfProducts& sum, int c, const Index& first, int length,
                                Real scale, Real* __restrict result, const StencilAt& stencil_at) {
  for (int term = 0; term < sum.first_drag; ++term) {
    const Product& product = sum.terms[term];
    alignas(64) Strip<Real> factor;
    for (int n = 0; n < length; ++n) factor[n] = scale;
    for (const LookupTable& table : {product.first, product.second}) {
      const double* values = table.values + table.offset(first);
      if (table.per_column == 0) {
        for (int n = 0; n < length; ++n) factor[n] *= static_cast<Real>(*values);
      } else {
        for (int n = 0; n < length; ++n) factor[n] *= static_cast<Real>(values[n]);
      }
    }
    for_constants<0, 1, 2>([&](auto d) SQUALL_INLINE_LAMBDA {
      if (d != product.carrier) return;
      for (int n = 0; n < length; ++n) {
        factor[n] *= interpolated<Real>(stencil_at(shifted(first, 0, n)), c, d);
      }
    });
    for (int n = 0; n < length; ++n) result[n] += factor[n];
  }
}

}  // namespace squall::cpu

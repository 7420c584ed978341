#include "kernels/cpu/transforms.hpp"

#include <cblas.h>

#include <algorithm>
#include <cstdint>

#include "kernels/cpu/linear_algebra.hpp"

namespace squall::cpu {
namespace {

template <class... Arguments>
void multiply(float /*precision*/, Arguments... arguments) {
  cblas_sgemm(arguments...);
}

template <class... Arguments>
void multiply(double /*precision*/, Arguments... arguments) {
  cblas_dgemm(arguments...);
}

}  // namespace

template <class Real>
Transform<Real> plan_product(const ProductPlan<Real>& plan) {
  return [plan](Real* from, Real* to) {
    // With the matrix on the left the columns are independent, so threads share them in blocks.
    const int block = plan.matrix_on_left ? 64 : plan.columns;
    const auto left = plan.left();
    const auto right = plan.right();
#pragma omp parallel for collapse(2) schedule(static)
    for (int batch = 0; batch < plan.batches; ++batch) {
      for (int first = 0; first < plan.columns; first += block) {
        const Real* input =
            from + batch * plan.from.batch_stride + std::int64_t{first} * plan.from.leading;
        Real* result = to + batch * plan.to.batch_stride + std::int64_t{first} * plan.to.leading;
        const auto claim = claim_blas();
        multiply(Real{}, CblasColMajor, CblasNoTrans, CblasNoTrans, plan.rows,
                 std::min(block, plan.columns - first), plan.inner(), 1,
                 plan.matrix_on_left ? plan.matrix : input, left.leading,
                 plan.matrix_on_left ? input : plan.matrix, right.leading, 0, result,
                 plan.to.leading);
      }
    }
  };
}

template Transform<float> plan_product(const ProductPlan<float>&);
template Transform<double> plan_product(const ProductPlan<double>&);

}  // namespace squall::cpu

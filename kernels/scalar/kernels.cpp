#include "kernels/core/compile.hpp"
#include "kernels/scalar/conditions.hpp"
#include "kernels/scalar/smoothness.hpp"

namespace squall {

SQUALL_KERNELS(ImposeBodyScalar);
SQUALL_REDUCTIONS(ScalarReduction);
SQUALL_REDUCTIONS(ScalarSmoothnessReduction, false);
SQUALL_REDUCTIONS(ScalarSmoothnessReduction, true);
SQUALL_REDUCTIONS(BoundaryFluxReduction);
SQUALL_REDUCTIONS(BodyFluxReduction);

}  // namespace squall

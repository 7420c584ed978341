#include "kernels/core/compile.hpp"
#include "kernels/scalar/conditions.hpp"

namespace squall {

SQUALL_KERNELS(ImposeBodyScalar);
SQUALL_REDUCTIONS(ScalarReduction);
SQUALL_REDUCTIONS(ScalarDissipationReduction);
SQUALL_REDUCTIONS(BoundaryFluxReduction);
SQUALL_REDUCTIONS(BodyFluxReduction);

}  // namespace squall

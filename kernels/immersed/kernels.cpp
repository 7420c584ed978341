#include "kernels/core/compile.hpp"
#include "kernels/immersed/forcing.hpp"

namespace squall {

SQUALL_KERNELS(ImposeBodyVelocity);
SQUALL_KERNELS(RetakeDivergenceAtBodies);
SQUALL_REDUCTIONS(LoadReduction);

}  // namespace squall

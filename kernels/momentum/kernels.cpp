#include "kernels/core/compile.hpp"
#include "kernels/momentum/projection.hpp"
#include "kernels/momentum/stage.hpp"

namespace squall {

SQUALL_KERNELS(Project);
SQUALL_KERNELS(CarryPressure);
SQUALL_KERNELS(RetakeDivergence);
SQUALL_REDUCTIONS(MomentumReduction);

}  // namespace squall

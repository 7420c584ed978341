#include "kernels/core/compile.hpp"
#include "kernels/time/prediction.hpp"

namespace squall {

SQUALL_KERNEL(BeginStep);
SQUALL_KERNEL(HoldBulkFlow);
SQUALL_KERNELS(PredictWallRate);
SQUALL_KERNELS(PredictForcingRates, false);
SQUALL_KERNELS(PredictForcingRates, true);
SQUALL_KERNELS(PredictSourceRate);

}  // namespace squall

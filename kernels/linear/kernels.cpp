#include "kernels/core/compile.hpp"
#include "kernels/linear/cosine.hpp"
#include "kernels/linear/diffusion_lines.hpp"

namespace squall {

SQUALL_KERNELS(RestoreOrder);
SQUALL_KERNELS(Twiddle);
SQUALL_KERNELS(SolveReducedSystem);
SQUALL_KERNELS(AddDiffusion);
SQUALL_KERNELS(SolveDiffusion);

}  // namespace squall

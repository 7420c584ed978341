#include "kernels/core/compile.hpp"
#include "kernels/forcing/drag.hpp"
#include "kernels/forcing/tabulate.hpp"

namespace squall {

SQUALL_KERNELS(ApplyDrag);
SQUALL_KERNELS(FillSmallTables);
SQUALL_KERNELS(FillWholeTable);

}  // namespace squall

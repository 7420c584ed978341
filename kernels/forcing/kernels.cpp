#include "kernels/core/compile.hpp"
#include "kernels/forcing/tabulate.hpp"

namespace squall {

SQUALL_KERNELS(FillSmallTables);
SQUALL_KERNELS(FillWholeTable);

}  // namespace squall

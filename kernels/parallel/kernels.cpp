#include "kernels/boundary/outlets.hpp"
#include "kernels/boundary/pressure_faces.hpp"
#include "kernels/core/compile.hpp"
#include "kernels/immersed/projection.hpp"
#include "kernels/motion/ledger.hpp"
#include "kernels/motion/loads.hpp"
#include "kernels/motion/sources.hpp"
#include "kernels/parallel/merge_ranks.hpp"
#include "kernels/time/reactions.hpp"
#include "kernels/turbulence/eddy_viscosity.hpp"

namespace squall {

SQUALL_KERNEL(MergeRanks<StepRates>);
SQUALL_KERNEL(MergeRanks<Momentum>);
SQUALL_KERNEL(MergeRanks<BoundaryFlux>);
SQUALL_KERNEL(MergeRanks<FaceFlow>);
SQUALL_KERNEL(MergeRanks<OutletPressures>);
SQUALL_KERNEL(MergeRanks<Amplitude>);
SQUALL_KERNEL(MergeRanks<WallDrag>);
SQUALL_KERNEL(MergeRanks<DirectionSums>);
SQUALL_KERNEL(MergeRanks<ResidualSums>);
SQUALL_KERNEL(MergeRanks<FrictionSums>);
SQUALL_KERNEL(MergeRanks<SourceSums>);
SQUALL_KERNEL(MergeRanks<AmountSums>);
SQUALL_KERNEL(MergeRanks<Screw>);

}  // namespace squall

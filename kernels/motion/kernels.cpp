#include "kernels/core/compile.hpp"
#include "kernels/motion/dynamics.hpp"
#include "kernels/motion/entries.hpp"
#include "kernels/motion/follow.hpp"
#include "kernels/motion/ledger.hpp"
#include "kernels/motion/sources.hpp"
#include "kernels/motion/surface.hpp"
#include "kernels/motion/whole_velocity.hpp"

namespace squall {

SQUALL_KERNEL(SurveyTiles);
SQUALL_KERNELS(FindNodeDistances);
SQUALL_KERNEL(NumberFixedCells);
SQUALL_KERNELS(FindShares);
SQUALL_KERNELS(ChooseLists);
SQUALL_KERNEL(CountTileCells);
SQUALL_KERNEL(SumCounts);
SQUALL_KERNEL(MeasureLists);
SQUALL_KERNEL(ListTileCells);
SQUALL_KERNELS(DescribeCells);
SQUALL_KERNELS(DescribeFaces);
SQUALL_KERNELS(FindCapacities);
SQUALL_KERNELS(DescribeScalarContacts);
SQUALL_KERNELS(FindCutDiffusion);

SQUALL_KERNELS(AdvanceMovingFaces);
SQUALL_KERNELS(FillFromNeighbours);
SQUALL_KERNELS(FollowWalls);
SQUALL_KERNELS(FindCarriedRates);
SQUALL_REDUCTIONS(FindWallSources);
SQUALL_KERNELS(PassWallSources);
SQUALL_KERNEL(AddWallMomentum);
SQUALL_KERNELS(TakeWallSources);
SQUALL_REDUCTIONS(TouchReduction);
SQUALL_REDUCTIONS(AmountReduction);
SQUALL_KERNEL(EnterStage);
SQUALL_KERNELS(SettleLedger);

SQUALL_REDUCTIONS(FrictionReduction);
SQUALL_REDUCTIONS(PushReduction);
SQUALL_KERNEL(PlaceBodies);
SQUALL_KERNEL(AdvanceBodies);
SQUALL_KERNELS(FollowYieldingWalls);
SQUALL_KERNEL(YieldBodies);

SQUALL_KERNELS(SampleMovingFacets, PressureAtWall);
SQUALL_KERNELS(SampleMovingFacets, ShearAtWall);
SQUALL_KERNELS(SampleMovingFacets, FluxAtWall);
SQUALL_KERNEL(FinishMovingFacets);
SQUALL_REDUCTIONS(MovingFluxReduction);
SQUALL_KERNELS(ClearBandCells);
SQUALL_KERNEL(CoverFixedFacets);
SQUALL_KERNELS(FillWholeVelocity);
SQUALL_REDUCTIONS(WholeDivergenceReduction);

}  // namespace squall

// The kernels of the statistics. An entry in this list compiles it for both devices.
#pragma once

#include <variant>

#include "kernels/statistics/modelled.hpp"
#include "kernels/statistics/moments.hpp"
#include "kernels/statistics/results.hpp"
#include "kernels/statistics/spectra.hpp"

namespace squall {

// clang-format off
template <class Real>
struct StatisticsKernel {
  std::variant<
      PartialSums<FieldValue<Real>>, PartialSums<Fluctuation<Real, Stresses<Real>>>,
      PartialSums<Fluctuation<Real, Square>>, PartialSums<Fluctuation<Real, Fluxes>>,
      PartialSums<SubgridStresses<Real>>, PartialSums<SubgridFluxes<Real>>,
      PartialSums<LinePower<Real>>, PartialSums<ShellPower<Real>>, Fold, CopyDeviation<Real>,
      UpdateMeans, UpdateMoments<Stresses<Real>>, UpdateMoments<Square>, UpdateMoments<Fluxes>,
      ReadBins<Real>, WriteBins> chosen;
};
// clang-format on

}  // namespace squall

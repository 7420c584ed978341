#include "kernels/core/compile.hpp"
#include "kernels/statistics/modelled.hpp"
#include "kernels/statistics/moments.hpp"
#include "kernels/statistics/results.hpp"
#include "kernels/statistics/spectra.hpp"

namespace squall {

template <class Real, template <class> class Term>
using SumsOf = PartialSums<Term<Real>>;
template <class Real>
using SingleValues = SingleTerms<FieldValue<Real>>;
template <class Real, class Form>
using FluctuationSums = PartialSums<Fluctuation<Real, Form>>;
template <class Real>
using StressSums = FluctuationSums<Real, Stresses<Real>>;
template <class Real>
using UpdateStresses = UpdateMoments<Stresses<Real>>;
template <class Real>
using FluxSums = FluctuationSums<Real, Fluxes<Real>>;
template <class Real>
using UpdateFluxes = UpdateMoments<Fluxes<Real>>;

SQUALL_KERNELS(SumsOf, FieldValue);
SQUALL_KERNELS(SingleValues);
SQUALL_KERNELS(SumsOf, SubgridStresses);
SQUALL_KERNELS(SumsOf, SubgridFluxes);
SQUALL_KERNELS(SumsOf, LinePower);
SQUALL_KERNELS(SumsOf, ShellPower);
SQUALL_KERNELS(FluctuationSums, Square);
SQUALL_KERNELS(FluxSums);
SQUALL_KERNELS(UpdateFluxes);
SQUALL_KERNELS(StressSums);
SQUALL_KERNELS(UpdateStresses);
SQUALL_KERNELS(CopyDeviation);
SQUALL_KERNELS(ReadBins);
SQUALL_KERNEL(Fold);
SQUALL_KERNEL(UpdateMeans);
SQUALL_KERNEL(UpdateMoments<Square>);
SQUALL_KERNEL(WriteBins);

}  // namespace squall

// The memory that a case will take, without running it.
#include <algorithm>
#include <cstdint>
#include <ranges>

#include "kernels/gpu/tridiagonal/blocks.hpp"
#include "solver/case/metrics.hpp"
#include "solver/physics/implicit_diffusion.hpp"
#include "solver/pressure/plane_transforms.hpp"
#include "solver/simulation.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {
namespace {

// The lists of cells in and beside bodies are left out, as only gridding them tells their length.
template <class Real>
std::size_t bytes_needed(const Case& setup, int ranks) {
  const Axes axes(setup);
  const Slab thickest(axes, 0, ranks);
  const Layout layout = slab_layout<Real>(axes, thickest);
  const auto scalars = static_cast<int>(setup.scalars.size());
  const int evolving = setup.mesh.dimensions + scalars;

  const int pieces = divide_up(thickest.planes, gpu::rows_per_piece(thickest.planes));
  const int planes =
      thickest.planes + 1 + PartitionedTridiagonal<Real>::values_per_column(pieces, ranks);
  std::int64_t values = (3 * evolving + (setup.has_eddy_viscosity() ? 2 : 1)) * layout.size +
                        PlaneShapes(axes).modes.of_plane(planes);
  for (int d = 0; d < 2; ++d) {
    if (axes.basis[d] != Basis::eigenvectors) continue;
    values += std::int64_t{2} * dense_rows(axes.cells[d], axes.cells[d]).plane;
  }
  const auto outflows =
      std::ranges::count(setup.boundary | std::views::join, BoundaryKind::outflow, &Boundary::kind);
  if (outflows > 1) values += (outflows - 1) * layout.size;
  const DiffusionPlan plan = plan_diffusion(setup);
  values += ImplicitDiffusion<Real>::values_needed(plan, axes, layout, ranks);

  std::size_t for_bodies = 1 + scalars + (plan.any() ? evolving * sizeof(float) : 0);
  if (setup.bodies.empty()) for_bodies = 0;
  return values * sizeof(Real) + for_bodies * layout.size +
         statistics_memory(setup, axes, thickest);
}

}  // namespace

std::size_t memory_needed(const Case& setup, int ranks) {
  return setup.precision == Precision::float32 ? bytes_needed<float>(setup, ranks)
                                               : bytes_needed<double>(setup, ranks);
}

}  // namespace squall

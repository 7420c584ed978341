#include "solver/physics/implicit_diffusion.hpp"

#include <algorithm>

namespace squall {
namespace {

std::vector<int> implicit_axes(const Subdomain& local) {
  std::vector<int> axes;
  for (int d = 0; d < 3; ++d) {
    if (local.diffusion.is_implicit[local.axes.user[d]]) axes.push_back(d);
  }
  return axes;
}

// For the velocity's components together. Only a GPU cuts its lines into partitions.
TridiagonalCapacity capacity_for(const Subdomain& local) {
  TridiagonalCapacity most;
  for (const int d : implicit_axes(local)) {
    const DiffusionLines lines{local.layout.cells, d, local.setup.mesh.dimensions};
    if (local.on_gpu)
      most.partitions =
          std::max(most.partitions, std::int64_t{lines.columns()} * lines.partitions());
    if (d == slab_axis) most.columns = lines.columns();
  }
  return most;
}

Costs implicit_costs(const Subdomain& local) {
  const auto scalars = static_cast<int>(local.setup.scalars.size());
  const std::int64_t fields = local.setup.mesh.dimensions + scalars;
  const TridiagonalCapacity capacity = capacity_for(local);
  Costs costs{capacity.bytes(local)};
  // Each field has its wall coefficients.
  if (!local.setup.bodies.empty()) costs.bytes += fields * local.layout.size * sizeof(float);
  if (capacity.columns > 0) {
    const std::int64_t columns = fields * local.layout.cells[0] * local.layout.cells[1];
    costs.traffic =
        tridiagonal_traffic(local, local.stages() * (1 + scalars), local.stages() * columns, false);
  }
  return costs;
}

}  // namespace

constexpr Feature implicit_diffusion_feature{
    .is_used = [](const Subdomain& local) { return local.diffusion.any(); },
    .needs = [](const Subdomain&) { return Needs{.carries_pressure = true}; },
    .costs = implicit_costs};

template <class Real>
ImplicitDiffusion<Real>::ImplicitDiffusion(const Subdomain& local, const Grid<Real>& grid,
                                           Backend<Real>& backend, Storage& storage,
                                           Communicator& communicator)
    : grid_(grid),
      backend_(backend),
      has_neighbours_(local.ranks > 1),
      cuts_lines_(local.on_gpu),
      smooth_dt_(2 * local.diffusion.first_dt),
      axes_(implicit_axes(local)),
      partitioned_(capacity_for(local), backend, storage, communicator) {}

template <class Real>
void ImplicitDiffusion<Real>::add_diffusion(const DiffusingFields<Real>& fields) const {
  AddDiffusion<Real> kernel{grid_, fields, {}};
  for (const int d : axes_) kernel.is_implicit[d] = true;
  backend_.for_each(grid_.layout.interior(), kernel);
}

template <class Real>
void ImplicitDiffusion<Real>::solve(DiffusingFields<Real> fields) {
  fields.smoothing_steps = fields.field[0].component == no_component ? 1 : 0;  // for their bounds
  fields.smooth_dt = smooth_dt_;
  for (const int d : axes_) {
    const DiffusionLines shape{grid_.layout.cells, d, fields.count, cuts_lines_};
    const auto run_pass = [&](TridiagonalPass pass, const Segments<Real>& partitions,
                              const EndValues<Real>* ends) {
      backend_.for_each(
          shape.launch(),
          SolveDiffusion<Real>{grid_, fields, shape, d == axes_.back(), pass, partitions, ends});
    };
    const bool spans_ranks = d == slab_axis && has_neighbours_;
    if (cuts_lines_ || spans_ranks) {
      partitioned_.solve({shape.columns(), shape.partitions(), spans_ranks}, run_pass);
    } else {
      run_pass(TridiagonalPass::whole, {}, nullptr);
    }
  }
}

template class ImplicitDiffusion<float>;
template class ImplicitDiffusion<double>;

}  // namespace squall

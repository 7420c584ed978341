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

ImplicitLayers own_layers(const Subdomain& local) {
  const ImplicitLayers& all = local.diffusion.layers;
  if (all.are_whole()) return all;
  return {all.below - local.slab.first, all.from - local.slab.first};
}

// Whether each layer lies on one rank and fits a block, on any device. Otherwise the lines are
// taken through the whole slab, with their links cut between the layers.
bool solves_layers_alone(const Subdomain& local) {
  const ImplicitLayers& all = local.diffusion.layers;
  const int planes = local.axes.cells[slab_axis];
  return !all.are_whole() &&
         std::max(all.below, planes - all.from) <=
             std::min(planes / local.ranks, +DiffusionLines::most_rows_in_a_block);
}

std::vector<Box> boxes_of(const Subdomain& local) {
  const Box slab = local.layout.interior();
  if (!solves_layers_alone(local)) return {slab};
  const ImplicitLayers layers = own_layers(local);
  std::vector<Box> boxes;
  if (layers.below > 0) boxes.push_back(slab.with(slab_axis, 0, layers.below));
  if (layers.from < local.slab.planes)
    boxes.push_back(slab.with(slab_axis, layers.from, local.slab.planes));
  return boxes;
}

bool spans_ranks(const Subdomain& local) {
  return local.slab.has_neighbours && !solves_layers_alone(local);
}

// Only a GPU cuts lines.
DiffusionLines lines_of(const Box& box, int d, int fields, bool on_gpu, bool slab_spans_ranks) {
  const bool is_whole = (d != slab_axis || !slab_spans_ranks) &&
                        box.extent()[d] <= DiffusionLines::most_rows_in_a_block;
  return {box, d, fields, on_gpu && !is_whole};
}

// For the velocity's components together.
TridiagonalCapacity capacity_for(const Subdomain& local) {
  TridiagonalCapacity most;
  if (solves_layers_alone(local)) return most;
  for (const int d : implicit_axes(local)) {
    const DiffusionLines lines = lines_of(local.layout.interior(), d, local.setup.mesh.dimensions,
                                          local.on_gpu, spans_ranks(local));
    if (lines.is_cut)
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
    .needs =
        [](const Subdomain& local) {
          return Needs{
              .amends = solves_layers_alone(local) ? Amends::implicit_layers : Amends::anywhere,
              .carries_pressure = true};
        },
    .costs = implicit_costs};

template <class Real>
ImplicitDiffusion<Real>::ImplicitDiffusion(const Subdomain& local, const Grid<Real>& grid,
                                           Backend<Real>& backend, Storage& storage,
                                           Communicator& communicator)
    : grid_(grid),
      backend_(backend),
      has_bodies_(!local.setup.bodies.empty()),
      on_gpu_(local.on_gpu),
      spans_ranks_(spans_ranks(local)),
      axes_(implicit_axes(local)),
      boxes_(boxes_of(local)),
      partitioned_(capacity_for(local), backend, storage, communicator) {
  for (const int d : axes_) blank_.is_implicit[d] = true;
  blank_.layers = own_layers(local);
  blank_.smooth_dt = 2 * local.diffusion.first_dt;
}

template <class Real>
Region ImplicitDiffusion<Real>::around_layers() const {
  Region cells;
  for (Box box : boxes_) {
    box.low[slab_axis] = std::max(box.low[slab_axis] - 1, 0);
    cells.add(box);
  }
  return cells;
}

template <class Real>
void ImplicitDiffusion<Real>::advance(const DiffusingFields<Real>& fields) {
  const StageInterval& interval = fields.pressure.interval;
  if (!is_on() || interval.to == interval.from || interval.gives_rate()) return;
  const bool in_one_pass = !has_bodies_ && axes_.size() == 1;
  if (!in_one_pass) backend_.for_each(grid_.layout.interior(), AddDiffusion<Real>{grid_, fields});
  solve(fields, in_one_pass);
}

template <class Real>
void ImplicitDiffusion<Real>::solve(DiffusingFields<Real> fields, bool adds_diffusion) {
  fields.smoothing_steps = fields.field[0].component == no_component ? 1 : 0;  // for their bounds
  for (const Box& box : boxes_) {
    for (const int d : axes_) {
      const DiffusionLines shape = lines_of(box, d, fields.count, on_gpu_, spans_ranks_);
      const auto task = [&](TridiagonalPass pass, const Segments<Real>& partitions,
                            const EndValues<Real>* ends) {
        return SolveDiffusion<Real>{grid_, fields,     shape, d == axes_.back(),
                                    pass,  partitions, ends};
      };
      const bool is_shared = d == slab_axis && spans_ranks_;
      if (!shape.is_cut && !is_shared) {
        backend_.solve(task(TridiagonalPass::whole, {}, nullptr), adds_diffusion);
        continue;
      }
      if (adds_diffusion) backend_.for_each(box, AddDiffusion<Real>{grid_, fields});
      partitioned_.solve(
          {shape.columns(), shape.partitions(), is_shared},
          [&](const auto&... pass) { backend_.for_each(shape.launch(), task(pass...)); });
    }
  }
}

template class ImplicitDiffusion<float>;
template class ImplicitDiffusion<double>;

}  // namespace squall

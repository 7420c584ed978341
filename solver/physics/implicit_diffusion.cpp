#include "solver/physics/implicit_diffusion.hpp"

#include <algorithm>

namespace squall {
namespace {

std::vector<int> implicit_axes(const DiffusionPlan& plan, const Axes& axes) {
  std::vector<int> swept;
  for (int d = 0; d < 3; ++d) {
    if (plan.is_implicit[axes.user[d]]) swept.push_back(d);
  }
  return swept;
}

DiffusionLines velocity_lines(const Layout& layout, int d) {
  return {layout.cells, d, layout.is_2d ? 2 : 3};
}

std::int64_t most_pieces(const std::vector<int>& swept, const Layout& layout) {
  std::int64_t most = 0;
  for (const int d : swept) {
    const DiffusionLines shape = velocity_lines(layout, d);
    most = std::max(most, std::int64_t{shape.columns()} * shape.pieces());
  }
  return most;
}

int columns_across_slabs(const std::vector<int>& swept, const Layout& layout) {
  return !swept.empty() && swept.back() == slab_axis ? velocity_lines(layout, slab_axis).columns()
                                                     : 0;
}

}  // namespace

template <class Real>
ImplicitDiffusion<Real>::ImplicitDiffusion(const DiffusionPlan& plan, const Axes& axes,
                                           const Grid<Real>& grid, Backend<Real>& backend,
                                           Storage& storage, Communicator& communicator)
    : grid_(grid),
      backend_(backend),
      has_neighbours_(!communicator.is_alone()),
      cuts_lines_(storage.device().is_gpu()),
      smooth_dt_(2 * plan.first_dt),
      axes_(implicit_axes(plan, axes)),
      partitioned_(cuts_lines_ ? most_pieces(axes_, grid.layout) : 0,
                   columns_across_slabs(axes_, grid.layout), backend, storage, communicator) {}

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
    const auto sweep = [&](TridiagonalPass pass, const Segments<Real>& pieces,
                           const EndValues<Real>* ends) {
      backend_.for_each(
          shape.launch(),
          SolveDiffusion<Real>{grid_, fields, shape, d == axes_.back(), pass, pieces, ends});
    };
    const bool spans_ranks = d == slab_axis && has_neighbours_;
    if (cuts_lines_ || spans_ranks) {
      partitioned_.solve({shape.columns(), shape.pieces(), spans_ranks}, sweep);
    } else {
      sweep(TridiagonalPass::whole, {}, nullptr);
    }
  }
}

template <class Real>
std::int64_t ImplicitDiffusion<Real>::values_needed(const DiffusionPlan& plan, const Axes& axes,
                                                    const Layout& layout, int ranks) {
  const std::vector<int> swept = implicit_axes(plan, axes);
  return PartitionedTridiagonal<Real>::values_per_piece * most_pieces(swept, layout) +
         std::int64_t{PartitionedTridiagonal<Real>::values_per_column(1, ranks)} *
             columns_across_slabs(swept, layout);
}

template class ImplicitDiffusion<float>;
template class ImplicitDiffusion<double>;

}  // namespace squall

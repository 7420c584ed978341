#include "solver/immersed/bodies.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernels/boundary/conditions.hpp"
#include "kernels/scalar/conditions.hpp"
#include "solver/immersed/voxelisation.hpp"
#include "solver/parallel/halo.hpp"

namespace squall {
namespace {

template <class Real>
void wrap_ghosts(const Grid<Real>& grid, std::vector<std::uint8_t>& whole) {
  std::uint8_t* bits = whole.data() + grid.layout.origin;
  for (int d = 0; d < 3; ++d) {
    if (!grid.spans(d) || grid.axis[d].edge[0] != Edge::wrap) continue;
    for (const int i : {-2, -1, grid.cells(d), grid.cells(d) + 1}) {
      const Box layer = grid.layout.interior().with(d, i, i + 1);
      for (std::int64_t n = 0; n < volume(layer.extent()); ++n) {
        const Index ghost = shifted(unflatten(n, layer.extent()), d, i);
        bits[grid.offset(ghost)] = bits[grid.offset(image(grid, ghost))];
      }
    }
  }
}

}  // namespace

template <class Real>
Bodies<Real>::Bodies(const Case& setup, const Axes& axes, const Grid<Real>& grid, Storage& storage,
                     Communicator& communicator)
    : grid_(grid),
      storage_(storage),
      communicator_(communicator),
      fluid_volume_(setup.mesh.volume()) {
  if (setup.bodies.empty()) return;
  Ranks& ranks = communicator.ranks();
  VoxelisedBodies gridded = voxelise_bodies(setup, axes, Slab(axes, ranks.rank(), ranks.size()));
  fluid_volume_ -= ranks.merged(Sum{gridded.volume}).value;
  cells_ = std::move(gridded.cells);
  on_device_ = storage.upload(cells_);
  for (const auto& places : sort_by_body(cells_, setup.bodies.size())) {
    parts_.push_back({on_device_, storage.upload(places), List{std::ssize(places)},
                      static_cast<std::uint16_t>(parts_.size())});
  }
  mask_ = make_mask([](int /*body*/) { return false; });
}

template <class Real>
Mask Bodies<Real>::make_mask(const Holds& holds) const {
  if (!any()) return {};
  const Layout& layout = grid_.layout;
  std::vector<std::uint8_t> whole(layout.size);
  std::uint8_t* bits = whole.data() + layout.origin;
  for (const BodyCell& near : cells_) {
    const auto mark = [&](const Index& cell, unsigned bit) { bits[grid_.offset(cell)] |= bit; };
    for (int d = 0; d < 3; ++d) {
      if (near.is_solid(d) && !holds(near.body[d])) mark(near.cell, Mask::face(d));
      // What a body covers of the domain's ends passes nothing, whatever its condition.
      for (int side = 0; side < 2; ++side) {
        if (near.is_blocked(d, side) && grid_.touches(d, side, near.cell[d])) {
          mark(shifted(near.cell, d, side), Mask::face(d));
        }
      }
    }
    const bool solid = near.is_solid(centre_point);
    if (solid) mark(near.cell, Mask::solid_centre);
    if ((solid && holds(near.body[centre_point])) ||
        (near.is_dry(centre_point) && !holds(near.area_body))) {
      mark(near.cell, Mask::inert);
    }
  }
  wrap_ghosts(grid_, whole);
  std::uint8_t* field = storage_.upload(whole) + layout.origin;
  start_halo_exchange<std::uint8_t>(communicator_, grid_, {{field, ghost_width, ghost_width}});
  communicator_.finish_exchange();
  return {field};
}

template <class Real>
const float* Bodies<Real>::make_wall_coefficients(int point, const Holds& holds) const {
  if (!any()) return nullptr;
  const Layout& layout = grid_.layout;
  std::vector<float> whole(layout.size);
  for (const BodyCell& near : cells_) {
    if (holds(near.body[point]))
      whole[layout.origin + grid_.offset(near.cell)] = near.wall_coefficient[point];
  }
  return storage_.upload(whole) + layout.origin;
}

template class Bodies<float>;
template class Bodies<double>;

}  // namespace squall

#include "solver/immersed/bodies.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernels/boundary/conditions.hpp"
#include "solver/diagnostics/readings.hpp"
#include "solver/geometry/scene.hpp"
#include "solver/immersed/voxelisation.hpp"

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

// About the user's axis. A Load's moment is about the pivot, and
// M(center) = M(pivot) + (pivot - center) x F.
double moment_of(const Load& load, const Point& lever, const Axes& axes, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  // The internal axes may be left-handed.
  const double handedness = (axes.user[0] + 1) % 3 == axes.user[1] ? 1 : -1;
  return handedness * load.moment[axes.internal[axis]] + lever[a] * load.force[axes.internal[b]] -
         lever[b] * load.force[axes.internal[a]];
}

void add_body_columns(const Case& setup, int owner, MonitorColumns& columns) {
  const Body& body = setup.bodies[owner];
  const auto force_scale = [](const FlowScales& size) {
    return (size.pressure + size.shear) * size.area;
  };
  const auto add_forces = [&](const std::string& name, double unit) {
    for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
      columns.push_back({body.name + name + axis_names[axis],
                         [=](const Readings& now) {
                           return now.loads[owner].force[now.axes.internal[axis]] / unit;
                         },
                         [=](const FlowScales& size) { return force_scale(size) / unit; }});
    }
  };
  Point lever = pivot_of(setup, body);
  for (int axis = 0; axis < 3; ++axis) lever[axis] -= body.center[axis];
  const auto add_moments = [&](const std::string& name, double unit) {
    for (int axis = setup.mesh.dimensions == 2 ? 2 : 0; axis < 3; ++axis) {
      columns.push_back(
          {body.name + name + axis_names[axis],
           [=](const Readings& now) {
             return moment_of(now.loads[owner], lever, now.axes, axis) / unit;
           },
           [=](const FlowScales& size) { return force_scale(size) * size.length / unit; }});
    }
  };
  add_forces(".force_", 1);
  add_moments(".moment_", 1);
  if (body.reference) {
    const auto [velocity, area, length] = *body.reference;
    const double unit = velocity * velocity * area / 2;
    add_forces(".coefficient_", unit);
    if (length) add_moments(".moment_coefficient_", unit * *length);
  }
  for (int n = 0; n < std::ssize(setup.scalars); ++n) {
    columns.push_back({body.name + ".flux_" + setup.scalars[n].name,
                       [=](const Readings& now) { return now.scalars[n].body_fluxes[owner]; },
                       [n, diffusivity = setup.scalars[n].diffusivity](const FlowScales& size) {
                         return (diffusivity / size.cell + size.speed) * size.scalars[n] *
                                size.area;
                       }});
  }
}

}  // namespace

constexpr Feature body_feature{
    .is_used = [](const Subdomain& local) { return !local.setup.bodies.empty(); },
    .needs =
        [](const Subdomain&) {
          return Needs{.amends = Amends::body_cells, .carries_pressure = true};
        },
    .costs =
        [](const Subdomain& local) {
          const std::size_t masks = 1 + local.setup.scalars.size();
          return Costs{body_list_bytes(local.setup, local.axes, local.slab) +
                       masks * local.layout.size};
        },
    .add_columns =
        [](const Case& setup, MonitorColumns& columns) {
          for (int n = 0; n < std::ssize(setup.bodies); ++n) add_body_columns(setup, n, columns);
        }};

template <class Real>
Bodies<Real>::Bodies(const Subdomain& local, const Grid<Real>& grid, Storage& storage,
                     Communicator& communicator)
    : grid_(grid),
      storage_(storage),
      communicator_(communicator),
      fluid_volume_(local.setup.mesh.volume()) {
  const Case& setup = local.setup;
  if (setup.bodies.empty()) return;
  VoxelisedBodies voxelised = voxelise_bodies(setup, local.axes, local.slab);
  fluid_volume_ -= communicator.ranks().merged(Sum{voxelised.volume}).value;
  cells_ = std::move(voxelised.cells);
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
      // What a body covers of the domain's boundary passes nothing, whatever its condition.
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
  // The exchange comes first: in 2D a plane brings the padding that holds the next one's ghosts.
  std::uint8_t* on_device = storage_.upload(whole);
  exchange_halo(communicator_, grid_, on_device + layout.origin, {ghost_width, ghost_width});
  Device& device = storage_.device();
  device.copy(whole.data(), on_device, whole.size());
  device.wait();
  wrap_ghosts(grid_, whole);
  device.copy(on_device, whole.data(), whole.size());
  device.wait();
  return {on_device + layout.origin};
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

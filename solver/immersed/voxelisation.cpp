#include "solver/immersed/voxelisation.hpp"

#include <algorithm>
#include <optional>

#include "solver/geometry/algorithms.hpp"
#include "solver/immersed/face_state.hpp"

namespace squall {
namespace {

// Turns a cell, by the user's axes, into a BodyCell, by internal axes. Each thread needs its own.
class Voxeliser {
 public:
  Voxeliser(const Case& setup, const Axes& axes, const BodyLines& lines)
      : setup_(setup), axes_(axes), lines_(lines), dimensions_(setup.mesh.dimensions) {}

  // None if the cell is clear of the bodies.
  [[nodiscard]] std::optional<BodyCell> make(const Index& cell) const {
    BodyCell result;
    const PointState centre = lines_.state(centre_point, cell);
    result.wall_coefficient[centre_point] = centre.wall_coefficient;
    result.body[centre_point] = result.area_body = centre.body;
    bool is_listed = centre.wall_coefficient > 0;
    unsigned blocked = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const int d = axes_.internal[axis];
      for (int side = 0; side < 2; ++side) {
        const FaceState face = state_of(axis, shifted(cell, axis, side));
        is_listed = is_listed || face.wall_coefficient > 0;
        if (side == 0) {
          result.wall_coefficient[d] = is_on_boundary(cell, axis, 0) ? 0 : face.wall_coefficient;
          result.body[d] = face.body;
          if (face.is_inside) result.inside |= 1U << d;
        }
        if (!face.is_solid()) continue;
        blocked |= 1U << (2 * axis + side);
        result.blocked |= 1U << (2 * d + side);
        result.area_body = face.body;
      }
    }
    if (!is_listed) return std::nullopt;
    result.dry = dry_bits(cell, blocked);
    if (!result.is_dry(centre_point)) add_area(cell, result);
    return result;
  }

  [[nodiscard]] double solid_volume(const Index& cell) const {
    double volume = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const std::span faces = std::span(setup_.mesh.faces[axis]).subspan(cell[axis], 2);
      for (const Run& run : lines_.runs(centre_point, axis, cell)) {
        volume += volume_share(run, axis, faces) * face_area(setup_.mesh, cell, axis);
      }
    }
    return volume;
  }

 private:
  // Several cells ask for each face, so the faces of the last few rows are cached.
  [[nodiscard]] FaceState state_of(int axis, const Index& cell) const {
    const auto slot = [&](int d, int slots) { return (cell[axes_.user[d]] + slots) % slots; };
    Cached& cached = cache_[axis + 3 * (slot(2, 3) + 3 * (slot(1, 3) + 3 * slot(0, row_slots)))];
    if (cached.cell != cell) cached = {cell, face_state(setup_, lines_, axis, cell)};
    return cached.state;
  }

  [[nodiscard]] bool is_on_boundary(const Index& cell, int axis, int side) const {
    return !setup_.is_periodic(axis) && cell[axis] == side * (setup_.mesh.cells(axis) - 1);
  }

  [[nodiscard]] unsigned blocked_faces(const Index& cell) const {
    unsigned blocked = 0;
    for (int face = 0; face < 2 * dimensions_; ++face) {
      const Index above = shifted(cell, face / 2, face % 2);
      if (state_of(face / 2, above).is_solid()) blocked |= 1U << face;
    }
    return blocked;
  }

  [[nodiscard]] bool is_dry(const Index& cell, unsigned blocked) const {
    for (int face = 0; face < 2 * dimensions_; ++face) {
      const int axis = face / 2;
      const bool is_impermeable =
          is_on_boundary(cell, axis, face % 2) && !is_open(setup_.boundary[axis][face % 2].kind);
      if ((blocked >> face & 1U) == 0 && !is_impermeable) return false;
    }
    return blocked != 0;
  }

  [[nodiscard]] std::uint8_t dry_bits(const Index& cell, unsigned blocked) const {
    std::uint8_t dry = is_dry(cell, blocked) ? 1U << centre_point : 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      if (is_on_boundary(cell, axis, 0) || (blocked >> (2 * axis) & 1U) == 0) continue;
      const Index below = lines_.wrapped(shifted(cell, axis, -1));
      if (is_dry(below, blocked_faces(below))) dry |= 1U << axes_.internal[axis];
    }
    return dry;
  }

  // Whether the cell takes the area of a run that ends one cell away on that side: the cell between
  // must be dry, as where a crossing line grazes the body, and no other run may separate the two.
  [[nodiscard]] bool inherits(const Index& cell, int axis, int side) const {
    if (is_on_boundary(cell, axis, side)) return false;
    const int face = cell[axis] + side;
    const auto parts = [&](const Run& run) { return run.first <= face && face <= run.last; };
    if (std::ranges::any_of(lines_.runs(axis, axis, cell), parts)) return false;
    const Index between = lines_.wrapped(shifted(cell, axis, 2 * side - 1));
    return is_dry(between, blocked_faces(between));
  }

  // Each crossing of a line through the centres counts once, in the wet cell where its run ends.
  // Lines along an axis then sum the square of that component of the normal over the surface.
  void add_area(const Index& cell, BodyCell& result) const {
    double total = 0;
    double most = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const auto takes = [&](int side, int cells_between) {
        return cells_between == 0 ||
               (cells_between == 1 && result.is_blocked(axes_.internal[axis], side) &&
                inherits(cell, axis, side));
      };
      for (const Run& run : lines_.runs(axis, axis, cell)) {
        const double normal = (takes(0, cell[axis] - run.last) ? run.leave.normal : 0) +
                              (takes(1, run.first - cell[axis] - 1) ? run.enter.normal : 0);
        const double area = normal * face_area(setup_.mesh, cell, axis);
        total += area;
        if (area > most) result.area_body = run.body;
        most = std::max(most, area);
      }
    }
    result.area = static_cast<float>(total);
  }

  const Case& setup_;
  const Axes& axes_;
  const BodyLines& lines_;
  int dimensions_;

  struct Cached {
    Index cell{-2, -2, -2};
    FaceState state;
  };
  static constexpr int row_slots = 512;
  mutable std::vector<Cached> cache_{std::size_t{27} * row_slots};
};

// Voxelises a sample of the box: `count` evenly spread layers of cells along each internal axis.
VoxelisedBodies voxelise_sample(const Case& setup, const Axes& axes, const Box& box,
                                const Index& count) {
  if (setup.bodies.empty()) return {};
  CellSelection chosen;
  for (int d = 0; d < 3; ++d) {
    for (std::int64_t n = 0; n < count[d]; ++n) {
      const auto middle = static_cast<int>((2 * n + 1) * box.extent()[d] / 2 / count[d]);
      chosen[axes.user[d]].push_back(box.low[d] + middle);
    }
  }
  const BodyLines lines(setup, chosen);
  CellSelection near;
  for (int d = 0; d < 3; ++d) {
    near[d] = chosen[axes.user[d]];
    std::erase_if(near[d], [&](int i) { return !lines.is_near(axes.user[d], i); });
  }

  std::vector<VoxelisedBodies> planes(near[2].size());
  in_parallel(std::ssize(planes), [&](std::int64_t n) {
    const Voxeliser voxeliser(setup, axes, lines);
    const int k = near[2][n];
    for (const int j : near[1]) {
      for (const int i : near[0]) {
        const Index cell = axes.to_user({i, j, k});
        std::optional<BodyCell> made = voxeliser.make(cell);
        if (!made) continue;
        made->cell = {i, j, k - box.low[slab_axis]};
        planes[n].cells.push_back(*made);
        planes[n].volume += voxeliser.solid_volume(cell);
      }
    }
  });

  VoxelisedBodies result;
  std::size_t total = 0;
  for (const VoxelisedBodies& plane : planes) total += plane.cells.size();
  result.cells.reserve(total);
  for (VoxelisedBodies& plane : planes) {
    result.cells.insert(result.cells.end(), plane.cells.begin(), plane.cells.end());
    result.volume += plane.volume;
    plane = {};
  }
  return result;
}

Box box_of(const Axes& axes, const Slab& slab) {
  return Box{.high = axes.cells}.with(slab_axis, slab.first, slab.first + slab.planes);
}

}  // namespace

VoxelisedBodies voxelise_bodies(const Case& setup, const Axes& axes, const Box& box) {
  return voxelise_sample(setup, axes, box, box.extent());
}

VoxelisedBodies voxelise_bodies(const Case& setup, const Axes& axes, const Slab& slab) {
  return voxelise_bodies(setup, axes, box_of(axes, slab));
}

std::vector<std::vector<std::int64_t>> sort_by_body(const std::vector<BodyCell>& cells,
                                                    std::size_t bodies) {
  std::vector<std::vector<std::int64_t>> places(bodies);
  for (std::int64_t n = 0; n < std::ssize(cells); ++n) {
    const auto add = [&](int body) {
      if (places[body].empty() || places[body].back() != n) places[body].push_back(n);
    };
    for (int point = 0; point <= centre_point; ++point) {
      if (cells[n].wall_coefficient[point] > 0) add(cells[n].body[point]);
    }
    if (cells[n].area > 0) add(cells[n].area_body);
  }
  return places;
}

std::size_t body_list_bytes(const Case& setup, const Axes& axes, const Slab& slab) {
  constexpr int few_cells = 65536;
  const Box box = box_of(axes, slab);
  Index count = box.extent();
  while (volume(count) > few_cells) {
    int& most = *std::ranges::max_element(count);
    most -= divide_up(most, 8);
  }
  const std::vector<BodyCell> cells = voxelise_sample(setup, axes, box, count).cells;
  std::size_t bytes = std::span(cells).size_bytes();
  for (const auto& indices : sort_by_body(cells, setup.bodies.size())) {
    bytes += std::span(indices).size_bytes();
  }
  const double scale =
      static_cast<double>(volume(box.extent())) / static_cast<double>(volume(count));
  return static_cast<std::size_t>(scale * static_cast<double>(bytes));
}

}  // namespace squall

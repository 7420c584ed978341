#include "solver/immersed/cut_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>

#include "solver/geometry/algorithms.hpp"
#include "solver/immersed/cell_outline.hpp"
#include "solver/immersed/wires.hpp"

namespace squall {
namespace {

// Cut cells, with the places of their facets and corners counted from the batch's start.
struct Batch {
  std::vector<CutCell> cells;
  std::vector<Facet> facets;
  std::vector<Point> corners;
};

// The volume within polygons that face outwards, and its first moment about the cell's centre.
struct Enclosed {
  double volume = 0;
  Point moment{};

  void add(const Polygon& polygon, double sign) {
    constexpr Point centre{0.5, 0.5, 0.5};
    const Point apex = difference(polygon.centroid(), centre);
    const double pyramid = sign * dot(apex, polygon.area_vector()) / 3;
    volume += pyramid;
    add_to(moment, apex, 0.75 * pyramid);
  }
};

// From the sum of the sizes of some parts, and that of their moments, in a cell of unit size.
Share share_of(double size, const Point& moment, const Point& widths) {
  Share share{static_cast<float>(std::clamp(size, 0.0, 1.0))};
  if (share.open > 1 - 1e-6F) return {};
  for (int d = 0; d < 3 && size > 0; ++d) {
    share.shift[d] = static_cast<float>(std::clamp(moment[d] / size, -0.5, 0.5) * widths[d]);
  }
  return share;
}

class CellCutter {
 public:
  CellCutter(const InternalMesh& mesh, const GridLines& lines, const WireCells& wires)
      : mesh_(mesh), lines_(lines), wires_(wires) {}

  struct Side {
    CellCorners corners;
    unsigned kept = 0;
    bool is_wire = false;
  };

  [[nodiscard]] Side side_of(const Index& cell) const {
    Side side{lines_.corners(cell)};
    const auto wire = wires_.find(mesh_.number(cell));
    side.is_wire = wire != wires_.end();
    if (side.is_wire) side.corners.body = wire->second;
    side.kept = side.is_wire ? 0 : CellOutline(side.corners).kept_corners();
    return side;
  }

  // Adds the cell to the batch, if it is cut. Returns whether it has any fluid.
  bool cut(const Index& cell, Batch& batch) const {
    const Side own = side_of(cell);
    if (own.kept == 0) return false;
    const CellOutline outline(own.corners);
    const std::size_t corners_before = batch.corners.size();
    CutCell made{.cell = cell, .volume = {}, .faces = {}, .first_facet = std::ssize(batch.facets)};
    Enclosed fluid;
    for (int face = 0; face < 6; ++face) {
      made.faces[face] = cut_face(cell, face, outline, own.kept, fluid, batch);
    }
    for (const WallPatch& patch : outline.wall_patches(own.kept)) {
      fluid.add(patch.outline, -1);
      add_facet(cell, patch, 1, batch);
    }
    made.volume = share_of(std::max(fluid.volume, 1e-12), fluid.moment, mesh_.widths(cell));
    made.facets = static_cast<int>(std::ssize(batch.facets) - made.first_facet);

    bool is_whole = true;
    bool is_shut = true;
    for (int face = 0; face < 6; ++face) {
      if (!mesh_.spans(face / 2)) continue;
      is_whole = is_whole && made.faces[face].open == 1;
      is_shut = is_shut && made.faces[face].open == 0;
    }
    if (!is_shut && (!is_whole || made.facets > 0)) {
      batch.cells.push_back(made);
    } else {
      batch.facets.resize(made.first_facet);
      batch.corners.resize(corners_before);
    }
    return !is_shut;
  }

 private:
  // Fluid on a face is open if both cells have kept it. Otherwise it becomes a facet.
  Share cut_face(const Index& cell, int face, const CellOutline& outline, unsigned kept,
                 Enclosed& fluid, Batch& batch) const {
    const int d = face / 2;
    const auto patches = outline.face_patches(face);
    const Index next = shifted(cell, d, face % 2 == 0 ? -1 : 1);
    const bool has_neighbour = mesh_.spans(d) && mesh_.holds(next) && !patches.empty();
    const Side beyond = has_neighbour ? side_of(mesh_.image(next)) : Side{{}, 255};
    const unsigned shared = face % 2 == 0 ? beyond.kept >> (1 << d) : beyond.kept << (1 << d);
    double open = 0;
    Point moment{};
    for (const FacePatch& patch : patches) {
      if ((patch.corners & kept) == 0) continue;
      fluid.add(patch.outline, 1);
      if ((patch.corners & shared) == 0) {
        WallPatch step{patch.outline, beyond.corners.body};
        std::ranges::reverse(step.outline);
        add_facet(cell, step, beyond.is_wire ? 1 : slant_of(beyond.corners, mesh_.widths(next), d),
                  batch);
        continue;
      }
      const double area = norm(patch.outline.area_vector());
      open += area;
      add_to(moment, difference(patch.outline.centroid(), {0.5, 0.5, 0.5}), area);
    }
    moment[d] = 0;
    return share_of(open, moment, mesh_.widths(cell));
  }

  // The component along axis d of the normal of the surface that crosses a cell. Where that meets
  // no edge along d, it follows from the slope between two edges along another axis.
  static double slant_of(const CellCorners& corners, const Point& widths, int d) {
    double direct = 0;
    double by_slope = 0;
    for (int edge = 0; edge < 24; ++edge) {
      const int corner = edge / 3;
      const int e = edge % 3;
      const EdgeFluid& reach = corners.reach[corner][e];
      if (!corners.is_fluid(corner) || reach.is_clear) continue;
      if (e == d) direct = std::max<double>(direct, reach.normal);
      const EdgeFluid& beside = corners.reach[corner ^ 1 << d][e];
      if (e == d || !corners.is_fluid(corner ^ 1 << d) || beside.is_clear) continue;
      const double slope = (beside.share - reach.share) * widths[e] / widths[d];
      by_slope = std::max(by_slope, std::min(slope * reach.normal, 1.0));
    }
    return direct > 0 ? direct : by_slope;
  }

  void add_facet(const Index& cell, WallPatch patch, double true_share, Batch& batch) const {
    const Point widths = mesh_.widths(cell);
    Extent bounds = no_extent;
    for (Point& corner : patch.outline) {
      for (int d = 0; d < 3; ++d) corner[d] = (corner[d] - 0.5) * widths[d];
      bounds.include(corner);
    }
    patch.outline.erase(std::unique(patch.outline.begin(), patch.outline.end()),
                        patch.outline.end());
    if (patch.outline.front() == patch.outline.back()) patch.outline.pop_back();
    const Point area = patch.outline.area_vector();
    if (norm(area) == 0) return;
    batch.facets.push_back({cell, patch.body, patch.outline.centroid(), area,
                            true_share * norm(area), bounds, std::ssize(batch.corners),
                            static_cast<int>(patch.outline.size())});
    batch.corners.insert(batch.corners.end(), patch.outline.begin(), patch.outline.end());
  }

  const InternalMesh& mesh_;
  const GridLines& lines_;
  const WireCells& wires_;
};

// Calls work(batch, number of a cell) for each of the numbers, on all threads.
template <class Result, class Work>
std::vector<Result> in_batches(std::span<const std::int64_t> numbers, const Work& work) {
  constexpr std::int64_t size = 256;
  std::vector<Result> batches(divide_up(std::ssize(numbers), size));
  in_parallel(std::ssize(batches), [&](std::int64_t n) {
    for (const std::int64_t number :
         numbers.subspan(n * size, std::min(size, std::ssize(numbers) - n * size))) {
      work(batches[n], number);
    }
  });
  return batches;
}

// The cells that a surface touches, and those beside one that has lost some of its fluid.
std::vector<std::int64_t> candidates(const InternalMesh& mesh, const CellCutter& cutter,
                                     std::vector<std::int64_t> touched, const WireCells& wires) {
  for (const auto& [number, body] : wires) touched.push_back(number);
  using Numbers = std::vector<std::int64_t>;
  for (const Numbers& more :
       in_batches<Numbers>(touched, [&](Numbers& beside, std::int64_t number) {
         const Index cell = unflatten(number, mesh.axes.cells);
         const CellCutter::Side side = cutter.side_of(cell);
         for (int face = 0; face < 6 && side.kept != side.corners.fluid; ++face) {
           const Index next = shifted(cell, face / 2, face % 2 == 0 ? -1 : 1);
           if (mesh.holds(next)) beside.push_back(mesh.number(mesh.image(next)));
         }
       })) {
    touched.insert(touched.end(), more.begin(), more.end());
  }
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  return touched;
}

CutMesh::Form form_of(const Body& body) { return {body.motion ? nullptr : body.shape, body.model}; }

}  // namespace

const CutCell CutMesh::whole{};
const CutCell CutMesh::dry{.volume = {0}, .faces = {{{0}, {0}, {0}, {0}, {0}, {0}}}};

CutMesh::CutMesh(const Case& setup) : mesh_(setup), user_mesh_(setup.mesh) {
  for (const Body& body : setup.bodies) forms_.push_back(form_of(body));
  const Scene scene(setup);
  const GridLines lines(mesh_, scene, {setup, scene});
  std::vector<std::int64_t> touched = lines.touched_cells();
  const WireCells wires = find_wires(mesh_, scene, lines, touched);
  wire_cells_ = wires.size();
  const CellCutter cutter(mesh_, lines, wires);
  const std::vector<std::int64_t> doubtful = candidates(mesh_, cutter, std::move(touched), wires);
  for (Batch& batch : in_batches<Batch>(doubtful, [&](Batch& own, std::int64_t number) {
         cutter.cut(unflatten(number, mesh_.axes.cells), own);
       })) {
    for (CutCell& cell : batch.cells) cell.first_facet += std::ssize(facets_);
    for (Facet& facet : batch.facets) facet.first_corner += std::ssize(corners_);
    cells_.insert(cells_.end(), batch.cells.begin(), batch.cells.end());
    facets_.insert(facets_.end(), batch.facets.begin(), batch.facets.end());
    corners_.insert(corners_.end(), batch.corners.begin(), batch.corners.end());
    batch = {};
  }

  row_starts_.resize(mesh_.rows() + 1);
  for (const CutCell& cell : cells_) ++row_starts_[mesh_.row_of(cell.cell) + 1];
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
  row_fillers_.resize(mesh_.rows());
  in_parallel(mesh_.cells(2), [&](std::int64_t k) {
    for (Index cell{0, 0, static_cast<int>(k)}; cell[1] < mesh_.cells(1); ++cell[1]) {
      const CellCutter::Side first = cutter.side_of(cell);
      Batch unused;
      const bool has_fluid = std::ranges::binary_search(doubtful, mesh_.number(cell))
                                 ? cutter.cut(cell, unused)
                                 : first.kept != 0;
      row_fillers_[mesh_.row_of(cell)] = has_fluid ? -1 : first.corners.body;
    }
  });

  fluid_volume_ = setup.mesh.volume();
  for (const CutCell& cell : cells_)
    fluid_volume_ -= (1 - cell.volume.open) * mesh_.volume(cell.cell);
  const std::vector<double>& ends = setup.mesh.faces[mesh_.axes.user[0]];
  for (std::int64_t row = 0; row < mesh_.rows(); ++row) {
    for (const DryRun& run : dry_runs(row)) {
      const Point widths = mesh_.widths(unflatten(row * mesh_.cells(0), mesh_.axes.cells));
      fluid_volume_ -= (ends[run.end] - ends[run.first]) * widths[1] * widths[2];
    }
  }
}

bool CutMesh::fits(const Case& setup) const {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (setup.is_periodic(axis) != mesh_.axis[mesh_.axes.internal[axis]].is_periodic())
      return false;
  }
  return setup.mesh.faces == user_mesh_.faces && setup.mesh.dimensions == user_mesh_.dimensions &&
         std::ranges::equal(setup.bodies, forms_, {}, form_of);
}

std::span<const CutCell> CutMesh::cells_of_row(std::int64_t row) const {
  return cells().subspan(row_starts_[row], row_starts_[row + 1] - row_starts_[row]);
}

// A cell beside a dry one is cut, so its shut face tells where a run ends.
std::vector<DryRun> CutMesh::dry_runs(std::int64_t row) const {
  const std::span<const CutCell> cut = cells_of_row(row);
  std::vector<DryRun> runs;
  const auto add = [&](int first, int end, const CutCell& beside, int side) {
    if (first == end || beside.faces[side].open > 0) return;
    runs.push_back({first, end, beside.facets > 0 ? facets_of(beside)[0].body : std::uint16_t{0}});
  };
  if (cut.empty() && row_fillers_[row] >= 0) {
    runs.push_back({0, mesh_.cells(0), static_cast<std::uint16_t>(row_fillers_[row])});
  }
  if (!cut.empty()) add(0, cut.front().cell[0], cut.front(), 0);
  for (std::size_t n = 0; n < cut.size(); ++n) {
    add(cut[n].cell[0] + 1, n + 1 < cut.size() ? cut[n + 1].cell[0] : mesh_.cells(0), cut[n], 1);
  }
  return runs;
}

std::array<std::int64_t, 2> CutMesh::facets_in(const Slab& slab) const {
  const auto first_from = [&](int plane) {
    const auto plane_of = [](const Facet& facet) { return facet.cell[slab_axis]; };
    return std::ranges::lower_bound(facets_, plane, {}, plane_of) - facets_.begin();
  };
  return {first_from(slab.first), first_from(slab.first + slab.planes)};
}

const CutCell& CutMesh::at(const Index& cell) const {
  const Index home = mesh_.image(cell);
  const std::span<const CutCell> row = cells_of_row(mesh_.row_of(home));
  if (row.empty()) return row_fillers_[mesh_.row_of(home)] < 0 ? whole : dry;
  const auto next =
      std::ranges::lower_bound(row, home[0], {}, [](const CutCell& one) { return one.cell[0]; });
  if (next != row.end() && next->cell[0] == home[0]) return *next;
  const Share& between = next == row.end() ? row.back().faces[1] : next->faces[0];
  return between.open > 0 ? whole : dry;
}

std::shared_ptr<const CutMesh> cut_mesh_of(const Case& setup) {
  Gridding& gridding = *setup.gridding;
  const std::scoped_lock lock(gridding.mutex);
  if (!gridding.result || !gridding.result->fits(setup)) {
    gridding.result = std::make_shared<const CutMesh>(setup);
  }
  return gridding.result;
}

bool is_quick_to_grid(const Mesh& mesh) {
  std::int64_t lines = 0;
  for (int axis = 0; axis < mesh.dimensions; ++axis) lines += mesh.cell_count() / mesh.cells(axis);
  return lines <= 1 << 20;
}

}  // namespace squall

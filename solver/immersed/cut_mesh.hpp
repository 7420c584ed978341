// The fixed bodies as the whole mesh sees them: the open share of each face and cell that they cut,
// and their surface as one facet or a few in each such cell. All is by internal axis.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "solver/geometry/measures.hpp"
#include "solver/immersed/internal_mesh.hpp"

namespace squall {

// The fluid part of a face or a cell.
struct Share {
  float open = 1;
  std::array<float, 3> shift{};  // of its centroid, from the middle of the whole
};

// Positions are relative to the centre of its cell.
struct Facet {
  Index cell{};
  std::uint16_t body = 0;
  Point centroid{};
  Point area{};  // as a vector that points into the fluid
  // Of the true surface. It is less than the facet's own where that is a step beside a thin part.
  double true_area = 0;
  Extent bounds;
  std::int64_t first_corner = 0;
  int corners = 0;
};

// A cell with some fluid, that is not all fluid or has a face that is not all open.
struct CutCell {
  Index cell{};
  Share volume;
  std::array<Share, 6> faces;  // by 2 d + side
  std::int64_t first_facet = 0;
  int facets = 0;
};

// The cells of a row from `first` up to `end`, which have no fluid.
struct DryRun {
  int first = 0;
  int end = 0;
  std::uint16_t body = 0;
};

class CutMesh {
 public:
  using Form = std::pair<std::shared_ptr<const Shape>, WallModel>;  // all that counts of a body

  // The time and memory grow with the number of grid lines and the bodies' surface, not the volume.
  explicit CutMesh(const Case& setup);

  [[nodiscard]] const InternalMesh& mesh() const { return mesh_; }
  // Whether this is what the case would give.
  [[nodiscard]] bool fits(const Case& setup) const;

  // In memory order.
  [[nodiscard]] std::span<const CutCell> cells() const { return cells_; }
  [[nodiscard]] std::span<const CutCell> cells_of_row(std::int64_t row) const;
  [[nodiscard]] std::vector<DryRun> dry_runs(std::int64_t row) const;
  [[nodiscard]] std::span<const Facet> facets() const { return facets_; }
  [[nodiscard]] std::span<const Facet> facets_of(const CutCell& cell) const {
    return facets().subspan(cell.first_facet, cell.facets);
  }
  // The first facet and the end of those that lie in these planes.
  [[nodiscard]] std::array<std::int64_t, 2> facets_in(const Slab& slab) const;
  [[nodiscard]] std::span<const Point> corners_of(const Facet& facet) const {
    return std::span(corners_).subspan(facet.first_corner, facet.corners);
  }

  // Of a point that is given from the centre of the facet's cell, in the user's axes.
  [[nodiscard]] Point position(const Facet& facet, Point from_centre) const {
    add_to(from_centre, mesh_.centre(facet.cell));
    return mesh_.to_user(from_centre);
  }

  // Any cell, or the image of a ghost. One that is not cut has a record that all its like share.
  [[nodiscard]] const CutCell& at(const Index& cell) const;
  static const CutCell whole;
  static const CutCell dry;

  [[nodiscard]] double fluid_volume() const { return fluid_volume_; }
  // The cells that are solid for the sake of a wire.
  [[nodiscard]] std::size_t wire_cells() const { return wire_cells_; }

 private:
  InternalMesh mesh_;
  Mesh user_mesh_;
  std::vector<Form> forms_;
  std::vector<CutCell> cells_;
  std::vector<std::int64_t> row_starts_;
  std::vector<int> row_fillers_;  // of a row with no cut cell: the body that fills it, or -1
  std::vector<Facet> facets_;
  std::vector<Point> corners_;
  double fluid_volume_ = 0;
  std::size_t wire_cells_ = 0;
};

// Grids the bodies at the first call for a case and its copies, and keeps the result.
std::shared_ptr<const CutMesh> cut_mesh_of(const Case& setup);

// Whether gridding takes no more than seconds, so that checks and estimates may ask for it.
bool is_quick_to_grid(const Mesh& mesh);

}  // namespace squall

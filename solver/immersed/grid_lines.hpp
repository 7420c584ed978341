// Where the bodies cross the edges of the cells. Node i of an axis lies on its face i.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/geometry/scene.hpp"
#include "solver/immersed/internal_mesh.hpp"
#include "solver/immersed/thin_parts.hpp"

namespace squall {

// The fluid on an edge, from one of its ends on.
struct EdgeFluid {
  double share = 1;  // of the edge
  float normal = 1;  // as in Crossing, where it ends
  std::uint16_t body = 0;
  bool is_clear = true;  // whether it joins the other end
};

// The corners of a cell. Bit d of a corner's number is set if it is the upper one along axis d.
struct CellCorners {
  unsigned fluid = 0;                               // a bit for each
  std::array<std::array<EdgeFluid, 3>, 8> reach{};  // of the fluid corners, along each axis
  std::uint16_t body = 0;                           // one that touches the cell, if any does

  [[nodiscard]] bool is_fluid(int corner) const { return (fluid >> corner & 1U) != 0; }
};

class GridLines {
 public:
  // A surface within this share of an edge from a node passes through the node, which is solid.
  static constexpr double snap = 1e-3;

  GridLines(const InternalMesh& mesh, const Scene& scene, const ThinParts& thin);

  [[nodiscard]] CellCorners corners(const Index& cell) const;
  // The numbers of the cells that have an edge or a corner on a surface, in rising order.
  [[nodiscard]] std::vector<std::int64_t> touched_cells() const;

 private:
  // A Piece, with its ends counted in nodes.
  struct Stretch {
    double enter;
    double leave;
    std::array<float, 2> normal;
    std::uint16_t body;
  };
  struct Family {
    std::vector<Stretch> stretches;
    std::vector<std::uint32_t> starts{0};  // of each line, and then their end
  };

  // Thickens the lines that pass through that box. Returns the bounds of what the others would
  // need.
  Extent cut_lines(const Scene& scene, const ThinParts& thin, const Extent& thickened, int d);
  [[nodiscard]] double in_nodes(int d, double position) const;
  // The nodes along an axis; a periodic one leaves out the last.
  [[nodiscard]] int nodes(int d) const;
  [[nodiscard]] std::span<const Stretch> line(int d, const Index& node) const;

  const InternalMesh& mesh_;
  std::array<std::vector<double>, 3> positions_;  // of the nodes
  std::array<Family, 3> families_;
};

}  // namespace squall

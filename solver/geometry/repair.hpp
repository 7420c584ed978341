// Makes a surface closed, with neighbouring triangles facing the same way.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/geometry/surface.hpp"

namespace squall {

struct Hole {
  Extent bounds;
  // The hole's area over that of the surface around it. A crack has next to none, and the rim of a
  // planar sheet counts as none, since closing it leaves the sheet as it is.
  double share = 0;
};

struct Repairs {
  std::size_t triangles = 0;  // before repair; those that close the holes follow
  std::size_t turned = 0;     // triangles that faced against their neighbours
  std::size_t open_edges = 0;
  std::vector<Hole> holes;
};

// Each hole gets a fan of triangles about its middle. Afterwards any line enters as often as it
// leaves, even where more than two triangles share an edge.
Repairs repair(Surface& surface);

}  // namespace squall

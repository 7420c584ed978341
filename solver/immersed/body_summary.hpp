// What the mesh sees of one body, found from the lines through the cells' centres.
#pragma once

#include <cstdint>

#include "solver/geometry/shape.hpp"

namespace squall {

struct BodySummary {
  struct ThinParts {
    double area = 0;                                         // of both their sides
    double least = std::numeric_limits<double>::infinity();  // thickness
    Point at{};                                              // where it is least
  };

  Extent bounds = no_extent;   // within the domain, periodic images included
  std::array<int, 3> cells{};  // whose layers it reaches into, along each axis
  double volume = 0;           // as VoxelisedBodies has it
  double area = 0;
  std::int64_t listed_cells = 0;  // about as many as VoxelisedBodies has
  ThinParts thin;                 // thinner than a cell
};

// Its time grows with the cells across the body, squared, and it needs next to no memory.
BodySummary summarise_body(const Case& setup, const Body& body);

enum class Sighting : std::uint8_t { none, body_and_fluid, body_alone };

// Stops as soon as it has seen both.
Sighting sight_body(const Case& setup, const Body& body);

}  // namespace squall

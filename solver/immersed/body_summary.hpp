// What the mesh sees of one body, found from the lines through the cells' centres.
#pragma once

#include <cstdint>

#include "solver/geometry/shape.hpp"

namespace squall {

struct BodySummary {
  struct ThinParts {
    double area = 0;                                         // of both sides
    double least = std::numeric_limits<double>::infinity();  // thickness
    Point at{};                                              // where it is least
  };

  Extent bounds = no_extent;   // within the domain, periodic images included
  std::array<int, 3> cells{};  // the layers of cells that it reaches, by axis
  double volume = 0;           // as VoxelisedBodies has it
  double area = 0;
  ThinParts thin;  // thinner than a cell
};

// The time grows with the body's cross-section in cells, and next to no memory is needed.
BodySummary summarise_body(const Case& setup, const Body& body);

enum class Visibility : std::uint8_t { none, body_and_fluid, body_alone };

// Whether the lines meet the body and the fluid. Returns as soon as they have met both.
Visibility visibility_of(const Case& setup, const Body& body);

}  // namespace squall

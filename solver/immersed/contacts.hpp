// Finds how each point of the band feels the walls, and how the facets share what it exchanges.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/immersed/surface.hpp"
#include "solver/immersed/cut_mesh.hpp"

namespace squall {

inline constexpr int sharing_rounds = 12;  // in which the contacts share out the facets
// The results are right for the sites that lie this many planes within those that are given.
inline constexpr int contact_margin = 4 + 3 * sharing_rounds;

struct Contacts {
  std::vector<WallContact> of_sites;  // without their inertia
  std::vector<std::int64_t> starts;   // as in FacetLinks, for the slab's facets
  std::vector<FacetLink> links;
};

// For the lower faces along the axis `component`, or else the centres. Only the bodies for which
// holds(body) is true count.
Contacts find_contacts(const CutMesh& cut, const Case& setup, const Slab& slab,
                       std::span<const Index> sites, int component,
                       const std::function<bool(int)>& holds);

// Calls visit(facet, offset of its cell) for the facets in and around the cells of a point.
void for_each_facet_near(const CutMesh& cut, const Index& cell, int component,
                         const std::function<void(const Facet&, const Index&)>& visit);

}  // namespace squall

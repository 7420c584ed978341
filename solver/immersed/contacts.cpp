#include "solver/immersed/contacts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "solver/geometry/algorithms.hpp"
#include "solver/immersed/sites.hpp"

namespace squall {
namespace {

// A facet as a point sees it. Positions are relative to the centre of the point's cell.
struct Sighting {
  const Facet* facet;
  Index offset;     // of its cell
  Point facing;     // its unit normal
  Point direction;  // from its nearest part to the point
  double distance;
  double nearness;  // from 1 if the point is over its centroid, to 0 if over a cell aside
};

// A contact's part in a facet's stress, before the parts are made to add up to 1.
struct Part {
  std::int64_t facet;
  Index offset;
  double weight;
};

// One face or centre, and the walls around it.
class PointAtWall {
 public:
  PointAtWall(const CutMesh& cut, const Index& cell, int component)
      : cut_(cut),
        mesh_(cut.mesh()),
        open_{cut, cell},
        cell_(cell),
        c_(component),
        widths_(mesh_.widths(cell)) {}

  [[nodiscard]] bool may_touch_a_wall() const {
    if (c_ != no_component && (open_(c_, here()) == 0 || !mesh_.holds(shifted(cell_, c_, -1))))
      return false;
    for (int link = 0; link < 6; ++link) {
      const int d = link / 2;
      if (!mesh_.spans(d)) continue;
      if (share(d, link % 2) != 1 || fluid(along(d, 2 * (link % 2) - 1)).open != 1) return true;
    }
    return false;
  }

  WallContact contact(const std::function<bool(int)>& holds, std::span<const Body> bodies,
                      std::vector<Part>& parts) const {
    const std::vector<Sighting> seen = sightings(holds);
    const std::vector<const Sighting*> walls = distinct_walls(seen);
    if (walls.empty()) return {};
    // Each link meets the wall that takes most from it, as in a corner or a gap.
    double conductance = 0;
    double area = 0;
    for (int link = 0; link < 6; ++link) {
      const int d = link / 2;
      if (!mesh_.spans(d)) continue;
      const auto taken = [&](const Sighting* wall) {
        return lack(*wall, d, link % 2) / depth(*wall, here());
      };
      const Sighting* wall = std::ranges::max(walls, {}, taken);
      conductance += taken(wall);
      area += lack(*wall, d, link % 2);
    }
    if (conductance * walls[0]->distance * std::ranges::min(widths_) < 1e-9 || area <= 0) return {};

    for (const Sighting& one : seen) {
      const double least = std::ranges::count(walls, &one) > 0 ? 1e-3 : 0;
      const double weight = area * volume() * (one.nearness * one.nearness + least);
      if (weight > 0) parts.push_back({one.facet - cut_.facets().data(), one.offset, weight});
    }
    const Sighting& nearest = *walls[0];
    WallContact made{.conductance = static_cast<float>(conductance),
                     .area = static_cast<float>(area),
                     .inertia = {},
                     .distance = static_cast<float>(height_of(nearest, middle(here()))),
                     .body = nearest.facet->body};
    std::ranges::copy(nearest.direction, made.normal.begin());
    if (bodies[made.body].model == WallModel::log_law) place_wall_model(nearest, made);
    return made;
  }

  [[nodiscard]] double volume() const { return length(0) * length(1) * length(2); }

 private:
  [[nodiscard]] double length(int d) const {
    return d == c_ ? mesh_.axis[d].gap(cell_[d]) : widths_[d];
  }
  [[nodiscard]] double share(int d, int side) const {
    return c_ == no_component ? open_(d, along(d, side)) : link_share(open_, c_, d, side);
  }
  [[nodiscard]] const Share& fluid(const Index& offset) const {
    return c_ == no_component ? cut_.at(sum_of(cell_, offset)).volume : open_.share(c_, offset);
  }
  [[nodiscard]] Point middle(const Index& offset) const {
    Point at = mesh_.displacement(cell_, offset);
    if (c_ != no_component) at[c_] -= mesh_.axis[c_].width(cell_[c_] + offset[c_]) / 2;
    return at;
  }
  [[nodiscard]] Point centroid(const Index& offset) const {
    Point at = middle(offset);
    for (int d = 0; d < 3; ++d) at[d] += fluid(offset).shift[d];
    return at;
  }

  [[nodiscard]] double height_of(const Sighting& wall, const Point& at) const {
    return wall.distance + dot(wall.direction, difference(at, centroid(here())));
  }
  // How far from the wall a point's value holds. A face has the mean over its fluid. A cell has the
  // value at its centre, unless that is at the wall or behind it.
  [[nodiscard]] double depth(const Sighting& wall, const Index& offset) const {
    const double of_centroid = height_of(wall, centroid(offset));
    return c_ != no_component ? of_centroid
                              : std::max(height_of(wall, middle(offset)), of_centroid / 16);
  }

  // What a link brings of the value `depth`, less what it would with no wall. The latter parts add
  // up to nothing, so the wall must take the sum.
  [[nodiscard]] double lack(const Sighting& wall, int d, int side) const {
    const Index next = along(d, 2 * side - 1);
    const double of_plane = next[d] * wall.direction[d];
    // The domain's boundary takes the open part of its link, but a body may lie on it.
    const double rise = !mesh_.holds(sum_of(cell_, next))
                            ? of_plane
                            : (depth(wall, next) - depth(wall, here())) /
                                  std::abs(middle(next)[d] - middle(here())[d]);
    const double own = c_ == no_component ? std::max(share(d, 0), share(d, 1)) : open_(c_, here());
    return (share(d, side) * rise - own * of_plane) / length(d);
  }

  // The facets that the fluid of the point faces.
  [[nodiscard]] std::vector<Sighting> sightings(const std::function<bool(int)>& holds) const {
    const Point at = centroid(here());
    std::vector<Sighting> seen;
    for_each_facet_near(cut_, cell_, c_, [&](const Facet& facet, const Index& offset) {
      if (!holds(facet.body)) return;
      const Point from = difference(at, mesh_.displacement(cell_, offset));
      Point facing{};
      add_to(facing, facet.area, 1 / norm(facet.area));
      double height = dot(facing, difference(from, facet.centroid));
      Point foot = from;
      add_to(foot, facing, -height);
      // A warped facet's plane may pass in front of a sliver of its own cell.
      const bool is_own = offset == here() || (c_ != no_component && offset == along(c_, -1));
      const double least = 0.02 * fluid(here()).open * width_along(facing);
      if (!is_own && height < 1e-6 * width_along(facing)) return;
      height = std::max(height, least);

      Point way{};
      double aside = 0;
      for (int d = 0; d < 3; ++d) {
        if (!mesh_.spans(d)) continue;
        way[d] = height * facing[d] + foot[d] -
                 std::clamp(foot[d], facet.bounds.min[d], facet.bounds.max[d]);
        aside += std::pow((foot[d] - facet.centroid[d]) / widths_[d], 2);
      }
      Point beyond = way;
      add_to(beyond, facing, -height);
      const double distance = std::hypot(height, norm(beyond));
      if (norm(way) == 0) return;
      Point direction{};
      add_to(direction, way, 1 / norm(way));
      seen.push_back(
          {&facet, offset, facing, direction, distance, std::max(1 - std::sqrt(aside) / 1.3, 0.0)});
    });
    return seen;
  }

  // The nearest facet, and the nearest of those that face other ways.
  static std::vector<const Sighting*> distinct_walls(const std::vector<Sighting>& seen) {
    std::vector<const Sighting*> walls;
    while (walls.size() < 3) {
      const Sighting* nearest = nullptr;
      for (const Sighting& one : seen) {
        const auto is_alike = [&](const Sighting* wall) {
          return dot(wall->facing, one.facing) > 0.45;
        };
        if (std::ranges::any_of(walls, is_alike)) continue;
        if (nearest == nullptr || one.distance < (1 - 1e-9) * nearest->distance) nearest = &one;
      }
      if (nearest == nullptr) break;
      walls.push_back(nearest);
    }
    return walls;
  }

  [[nodiscard]] double width_along(const Point& normal) const {
    double sum = 0;
    for (int d = 0; d < 3; ++d) sum += normal[d] * normal[d] * widths_[d];
    return sum;
  }

  // The model listens two and a half cells from the wall, as on the domain's walls, or as far as
  // the ghost planes and the next wall allow.
  void place_wall_model(const Sighting& wall, WallContact& made) const {
    for (int eighths = 4; eighths <= 20; ++eighths) {
      const double height = eighths * width_along(wall.direction) / 8;
      Point at = middle(here());
      add_to(at, wall.direction, height - made.distance);
      Index nearest{};
      std::array<float, 3> in_cells{};
      for (int d = 0; d < 3; ++d) {
        const int step = at[d] < 0 ? -1 : 1;
        const auto reach = [&](int by) {
          return step * mesh_.displacement(cell_, along(d, by))[d];
        };
        int by = 0;
        while (std::abs(by) < most_ghosts && reach(by + step) < step * at[d]) by += step;
        in_cells[d] = static_cast<float>(by + step * (step * at[d] - reach(by)) /
                                                  (reach(by + step) - reach(by)));
        nearest[d] = cell_[d] + static_cast<int>(std::lround(in_cells[d]));
      }
      const CutCell& there = cut_.at(nearest);
      const auto faces_back = [&](const Facet& facet) {
        return dot(facet.area, wall.direction) < 0;
      };
      const bool is_too_far =
          std::ranges::any_of(in_cells, [](float part) { return std::abs(part) > 2.5F; });
      if (made.height > 0 && (is_too_far || !mesh_.holds(nearest) || &there == &CutMesh::dry ||
                              std::ranges::any_of(cut_.facets_of(there), faces_back))) {
        return;
      }
      made.height = static_cast<float>(height);
      made.matching = is_too_far ? std::array<float, 3>{} : in_cells;
    }
  }

  const CutMesh& cut_;
  const InternalMesh& mesh_;
  MeshApertures open_;
  Index cell_;
  int c_;
  Point widths_;
};

// The half of a cell at an inflow or outflow belongs to the face there.
double area_with_contacts(const Case& setup, const InternalMesh& mesh, const Facet& facet, int c) {
  double share = 1;
  for (int side = 0; side < 2 && c != no_component; ++side) {
    const bool is_last = facet.cell[c] == side * (mesh.cells(c) - 1);
    if (is_last && is_open(setup.boundary[mesh.axes.user[c]][side].kind)) share = 0.5;
  }
  return share * norm(facet.area);
}

std::vector<double> weights_by_facet(const CutMesh& cut, std::span<const std::vector<Part>> parts) {
  std::vector<double> totals(cut.facets().size());
  for (const Part& part : parts | std::views::join) totals[part.facet] += part.weight;
  return totals;
}

// What the wall takes from a point goes by the area that its links lack. The stress is even along a
// wall only if the point gets as much from the facets, so its weights are scaled towards that
// (Sinkhorn, Ann. Math. Stat. 35, 1964).
void share_fairly(const CutMesh& cut, std::span<const double> areas, std::span<const double> wanted,
                  std::span<std::vector<Part>> parts) {
  for (int round = 0; round < sharing_rounds; ++round) {
    const std::vector<double> totals = weights_by_facet(cut, parts);
    for (std::size_t n = 0; n < parts.size(); ++n) {
      double area = 0;
      for (const Part& part : parts[n])
        area += part.weight / totals[part.facet] * areas[part.facet];
      for (Part& part : parts[n]) part.weight *= wanted[n] / area;
    }
  }
}

}  // namespace

void for_each_facet_near(const CutMesh& cut, const Index& cell, int component,
                         const std::function<void(const Facet&, const Index&)>& visit) {
  for_each_offset(cut.mesh(), shifted({-1, -1, -1}, component, -1), {1, 1, 1},
                  [&](const Index& by) {
                    if (!cut.mesh().holds(sum_of(cell, by))) return;
                    for (const Facet& facet : cut.facets_of(cut.at(sum_of(cell, by))))
                      visit(facet, by);
                  });
}

// Each facet shares its area among the contacts near it, in proportion to their weights.
Contacts find_contacts(const CutMesh& cut, const Case& setup, const Slab& slab,
                       std::span<const Index> sites, int component,
                       const std::function<bool(int)>& holds) {
  Contacts found{std::vector<WallContact>(sites.size()), {}, {}};
  std::vector<std::vector<Part>> parts(sites.size());
  std::vector<double> lacking(sites.size());
  constexpr std::int64_t batch = 64;
  in_parallel(divide_up(std::ssize(sites), batch), [&](std::int64_t first) {
    for (std::int64_t n = first * batch; n < std::min((first + 1) * batch, std::ssize(sites));
         ++n) {
      const PointAtWall point(cut, sites[n], component);
      if (!point.may_touch_a_wall()) continue;
      found.of_sites[n] = point.contact(holds, setup.bodies, parts[n]);
      lacking[n] = std::exchange(found.of_sites[n].area, 0) * point.volume();
    }
  });
  std::vector<double> areas;
  for (const Facet& facet : cut.facets())
    areas.push_back(area_with_contacts(setup, cut.mesh(), facet, component));
  share_fairly(cut, areas, lacking, parts);

  const auto [first, end] = cut.facets_in(slab);
  const std::vector<double> totals = weights_by_facet(cut, parts);
  found.starts.resize(end - first + 1);
  for (const Part& part : parts | std::views::join) {
    if (part.facet >= first && part.facet < end) ++found.starts[part.facet - first + 1];
  }
  std::partial_sum(found.starts.begin(), found.starts.end(), found.starts.begin());
  found.links.resize(found.starts.back());
  std::vector<std::int64_t> next = found.starts;
  for (std::size_t n = 0; n < sites.size(); ++n) {
    double area = 0;
    for (const auto& [facet, offset, weight] : parts[n]) {
      const double share = weight / totals[facet];
      area += share * areas[facet];
      if (facet < first || facet >= end) continue;
      const auto back = [&](int d) { return static_cast<std::int8_t>(-offset[d]); };
      found.links[next[facet - first]++] = {{back(0), back(1), back(2)}, static_cast<float>(share)};
    }
    if (area > 0)
      found.of_sites[n].area =
          static_cast<float>(area / PointAtWall(cut, sites[n], component).volume());
  }
  return found;
}

}  // namespace squall

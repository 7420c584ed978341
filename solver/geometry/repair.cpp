#include "solver/geometry/repair.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "solver/geometry/algorithms.hpp"

namespace squall {
namespace {

// Triangles that are connected by manifold edges, which have exactly two triangles each.
struct Patch {
  double area = 0;
  Point area_vector{};  // with all triangles oriented as the first
  double vote = 0;      // the area oriented as the first triangle, less the rest

  [[nodiscard]] bool is_planar() const { return norm(area_vector) >= (1 - 1e-6) * area; }
};

class Patches {
 public:
  Patches(const Surface& surface, const Edges& edges) : facings_(2 * surface.triangles.size()) {
    edges.for_each([&](std::span<const HalfEdge> halves) {
      if (halves.size() != 2) return;
      const std::uint32_t a = 2 * halves[0].triangle;
      const std::uint32_t b =
          2 * halves[1].triangle + (halves[0].direction == halves[1].direction ? 1 : 0);
      if (facings_.find(a) == facings_.find(b ^ 1U)) return;  // a one-sided surface is cut here
      facings_.unite(a, b);
      facings_.unite(a ^ 1U, b ^ 1U);
    });
    for (std::uint32_t n = 0; n < surface.triangles.size(); ++n) {
      const Point area = surface.area_vector(surface.triangles[n]);
      Patch& patch = of(n);
      patch.area += norm(area);
      patch.vote += facing(n) * norm(area);
      add_to(patch.area_vector, area, facing(n));
    }
  }

  Patch& of(std::uint32_t triangle) { return patches_[facings_.find(2 * triangle) / 2]; }
  // Whether the triangle is oriented against most of its patch.
  bool is_turned(std::uint32_t triangle) {
    return (facing(triangle) < 0) != (of(triangle).vote < 0);
  }

 private:
  int facing(std::uint32_t triangle) { return facings_.find(2 * triangle) % 2 == 0 ? 1 : -1; }

  UnionFind facings_;  // item 2 n is triangle n, and 2 n + 1 is its back
  std::map<std::uint32_t, Patch> patches_;
};

// An edge that more triangles run along one way than the other.
struct OpenEdge {
  std::uint32_t from;
  std::uint32_t to;
  double around;  // the area of its patch; 0 if that is planar or there are several
};

using OpenEdges = std::multimap<std::uint32_t, OpenEdge>;  // by `from`

OpenEdges find_open_edges(const Edges& edges, Patches& patches) {
  OpenEdges open;
  edges.for_each([&](std::span<const HalfEdge> halves) {
    int excess = 0;
    for (const HalfEdge& half : halves) {
      excess += patches.is_turned(half.triangle) ? -half.direction : half.direction;
    }
    if (excess == 0) return;
    const Patch& patch = patches.of(halves[0].triangle);
    OpenEdge edge{halves[0].low, halves[0].high,
                  halves.size() > 1 || patch.is_planar() ? 0 : patch.area};
    if (excess < 0) std::swap(edge.from, edge.to);
    for (int n = 0; n < std::abs(excess); ++n) open.emplace(edge.from, edge);
  });
  return open;
}

// Removes one closed loop; as many open edges leave a vertex as reach it. Where there is a choice,
// the walk turns back as far as it can, and so goes round a crack, not round the patch beside it.
std::vector<OpenEdge> take_loop(OpenEdges& open, const Surface& surface) {
  const auto heading = [&](const OpenEdge& edge) {
    return difference(surface.vertices[edge.to], surface.vertices[edge.from]);
  };
  const auto first = open.begin();
  std::vector<OpenEdge> loop{first->second};
  while (true) {
    const Point last = heading(loop.back());
    const auto [begin, end] = open.equal_range(loop.back().to);
    const auto next = std::ranges::min_element(begin, end, {}, [&](const auto& entry) {
      return dot(last, heading(entry.second)) / norm(heading(entry.second));
    });
    if (next == first) break;
    loop.push_back(next->second);
    open.erase(next);
  }
  open.erase(first);
  return loop;
}

Hole close_loop(const std::vector<OpenEdge>& loop, Surface& surface) {
  Hole hole{no_extent};
  Point middle{};
  double around = 0;
  for (const OpenEdge& edge : loop) {
    hole.bounds.include(surface.vertices[edge.from]);
    add_to(middle, surface.vertices[edge.from], 1 / static_cast<double>(loop.size()));
    around = std::max(around, edge.around);
  }
  const auto hub = static_cast<std::uint32_t>(surface.vertices.size());
  surface.vertices.push_back(middle);
  Point area{};
  for (const OpenEdge& edge : loop) {
    surface.triangles.push_back({edge.to, edge.from, hub});
    add_to(area, surface.area_vector(surface.triangles.back()));
  }
  if (around > 0) hole.share = norm(area) / around;
  return hole;
}

}  // namespace

Repairs repair(Surface& surface) {
  Repairs repairs;
  repairs.triangles = surface.triangles.size();
  const Edges edges(surface);
  Patches patches(surface, edges);
  OpenEdges open = find_open_edges(edges, patches);
  for (std::uint32_t n = 0; n < repairs.triangles; ++n) {
    if (!patches.is_turned(n)) continue;
    std::ranges::reverse(surface.triangles[n]);
    ++repairs.turned;
  }
  repairs.open_edges = open.size();
  while (!open.empty()) repairs.holes.push_back(close_loop(take_loop(open, surface), surface));
  return repairs;
}

}  // namespace squall

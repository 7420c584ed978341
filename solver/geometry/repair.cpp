#include "solver/geometry/repair.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

namespace squall {
namespace {

// Triangles joined by edges that have just two.
struct Patch {
  double area = 0;
  Point area_vector{};  // by the facing of its first triangle
  double vote = 0;      // the area that faces as its first triangle does, less the rest

  [[nodiscard]] bool is_flat() const { return norm(area_vector) >= (1 - 1e-6) * area; }
};

class Patches {
 public:
  Patches(const Surface& surface, const Edges& edges) : facings_(2 * surface.triangles.size()) {
    edges.for_each([&](std::span<const Side> sides) {
      if (sides.size() != 2) return;
      const std::uint32_t a = 2 * sides[0].triangle;
      const std::uint32_t b =
          2 * sides[1].triangle + (sides[0].direction == sides[1].direction ? 1 : 0);
      if (facings_.of(a) == facings_.of(b ^ 1U)) return;  // a one-sided surface is cut here
      facings_.join(a, b);
      facings_.join(a ^ 1U, b ^ 1U);
    });
    for (std::uint32_t n = 0; n < surface.triangles.size(); ++n) {
      const Point area = surface.area_vector(surface.triangles[n]);
      Patch& patch = of(n);
      patch.area += norm(area);
      patch.vote += facing(n) * norm(area);
      add_to(patch.area_vector, area, facing(n));
    }
  }

  Patch& of(std::uint32_t triangle) { return patches_[facings_.of(2 * triangle) / 2]; }
  // Whether it faces against most of its patch.
  bool is_turned(std::uint32_t triangle) {
    return (facing(triangle) < 0) != (of(triangle).vote < 0);
  }

 private:
  int facing(std::uint32_t triangle) { return facings_.of(2 * triangle) % 2 == 0 ? 1 : -1; }

  Groups facings_;  // item 2 n is triangle n, and 2 n + 1 is its back
  std::map<std::uint32_t, Patch> patches_;
};

// An edge that more triangles run along one way than the other.
struct RimEdge {
  std::uint32_t from;
  std::uint32_t to;
  double around;  // the area of its patch; 0 if that is flat or not the only one
};

using Rims = std::multimap<std::uint32_t, RimEdge>;  // by `from`

Rims find_rims(const Edges& edges, Patches& patches) {
  Rims rims;
  edges.for_each([&](std::span<const Side> sides) {
    int excess = 0;
    for (const Side& side : sides) {
      excess += patches.is_turned(side.triangle) ? -side.direction : side.direction;
    }
    if (excess == 0) return;
    const Patch& patch = patches.of(sides[0].triangle);
    RimEdge edge{sides[0].low, sides[0].high, sides.size() > 1 || patch.is_flat() ? 0 : patch.area};
    if (excess < 0) std::swap(edge.from, edge.to);
    for (int n = 0; n < std::abs(excess); ++n) rims.emplace(edge.from, edge);
  });
  return rims;
}

// As many rim edges leave a vertex as reach it. Where there is a choice the walk turns back as far
// as it can, and so goes round a crack, not round the patch beside it.
std::vector<RimEdge> take_loop(Rims& rims, const Surface& surface) {
  const auto heading = [&](const RimEdge& edge) {
    return difference(surface.vertices[edge.to], surface.vertices[edge.from]);
  };
  const auto first = rims.begin();
  std::vector<RimEdge> loop{first->second};
  while (true) {
    const Point last = heading(loop.back());
    const auto [begin, end] = rims.equal_range(loop.back().to);
    const auto next = std::ranges::min_element(begin, end, {}, [&](const auto& entry) {
      return dot(last, heading(entry.second)) / norm(heading(entry.second));
    });
    if (next == first) break;
    loop.push_back(next->second);
    rims.erase(next);
  }
  rims.erase(first);
  return loop;
}

Hole close_loop(const std::vector<RimEdge>& loop, Surface& surface) {
  Hole hole{no_extent};
  Point middle{};
  double around = 0;
  for (const RimEdge& edge : loop) {
    hole.bounds.include(surface.vertices[edge.from]);
    add_to(middle, surface.vertices[edge.from], 1 / static_cast<double>(loop.size()));
    around = std::max(around, edge.around);
  }
  const auto hub = static_cast<std::uint32_t>(surface.vertices.size());
  surface.vertices.push_back(middle);
  Point area{};
  for (const RimEdge& edge : loop) {
    surface.triangles.push_back({edge.to, edge.from, hub});
    add_to(area, surface.area_vector(surface.triangles.back()));
  }
  if (around > 0) hole.share = norm(area) / around;
  return hole;
}

}  // namespace

Mending mend(Surface& surface) {
  Mending mending;
  mending.triangles = surface.triangles.size();
  const Edges edges(surface);
  Patches patches(surface, edges);
  Rims rims = find_rims(edges, patches);
  for (std::uint32_t n = 0; n < mending.triangles; ++n) {
    if (!patches.is_turned(n)) continue;
    std::ranges::reverse(surface.triangles[n]);
    ++mending.turned;
  }
  mending.open_edges = rims.size();
  while (!rims.empty()) mending.holes.push_back(close_loop(take_loop(rims, surface), surface));
  return mending;
}

}  // namespace squall

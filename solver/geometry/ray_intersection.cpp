#include "solver/geometry/ray_intersection.hpp"

#include <cmath>

namespace squall {
namespace {

// A vertex as seen along the line, which is at the origin.
struct Seen {
  double x;
  double y;
};

int compare(double a, double b) { return static_cast<int>(a > b) - static_cast<int>(a < b); }

// 1 if the edge from a to b runs anticlockwise about the point (e, e^2), for a vanishing e.
int turn(const Seen& a, const Seen& b) {
  const double left = a.x * b.y;
  const double right = a.y * b.x;
  if (left != right) return compare(left, right);
  const int by_round_off = compare(std::fma(a.x, b.y, -left), std::fma(a.y, b.x, -right));
  if (by_round_off != 0) return by_round_off;
  return a.y != b.y ? compare(a.y, b.y) : compare(b.x, a.x);
}

}  // namespace

std::optional<Piercing> pierce(const Surface& surface, const Triangle& triangle, int axis,
                               const Point& through) {
  std::array<Seen, 3> seen{};
  for (int n = 0; n < 3; ++n) {
    const Point offset = difference(surface.vertices[triangle[n]], through);
    seen[n] = {offset[(axis + 1) % 3], offset[(axis + 2) % 3]};
  }
  const int way = turn(seen[0], seen[1]);
  if (way == 0 || turn(seen[1], seen[2]) != way || turn(seen[2], seen[0]) != way) return {};

  const double base = surface.vertices[triangle[0]][axis];
  double rise = 0;
  double total = 0;
  for (int n = 0; n < 3; ++n) {
    const Seen& a = seen[(n + 1) % 3];
    const Seen& b = seen[(n + 2) % 3];
    const double weight = std::abs(a.x * b.y - a.y * b.x);
    rise += weight * (surface.vertices[triangle[n]][axis] - base);
    total += weight;
  }
  const Point area = surface.area_vector(triangle);
  if (total == 0 || norm(area) == 0) return Piercing{{base, 0}, -way};
  return Piercing{{base + rise / total, std::abs(area[axis]) / norm(area)}, -way};
}

}  // namespace squall

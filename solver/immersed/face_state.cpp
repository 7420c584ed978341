#include "solver/immersed/face_state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace squall {
namespace {

// Lengths in cells. They are not round, so that no body drawn on the grid lies on a threshold.
constexpr double steepest_rise = 1.61;  // of a surface, from one line to the next
constexpr double farthest = 3.31;       // along a line, from a face to a surface that can affect it
constexpr double least_thickness = 1.41;  // of the solid behind a surface, and the fluid before it

// The mean of max(distance + a p + b q, 0) over p and q from -1/2 to 1/2.
double mean_distance(double distance, double a, double b) {
  if (2 * std::abs(distance) >= a + b) return std::max(distance, 0.0);
  const auto integral = [&](double shift) {
    return std::pow(std::max(distance + shift / 2, 0.0), 3);
  };
  return (integral(a + b) - integral(a - b) - integral(b - a) + integral(-a - b)) / (6 * a * b);
}

// Where a line passes between fluid and solid.
struct SurfacePoint {
  double at = 0;
  int outwards = 0;  // the direction of the fluid
  double room = 0;   // the lesser of the solid's length behind it and the fluid's before it
  std::uint16_t body = 0;
};

// The plane that touches a surface near the face.
struct Tangent {
  Point normal{};
  double distance = 0;  // of the face's middle, negative within the body
  double weight = 0;
  std::uint16_t body = 0;
};

class Face {
 public:
  Face(const Case& setup, const BodyLines& lines, int axis, const Index& cell)
      : setup_(setup),
        lines_(lines),
        cell_(lines.wrapped(cell)),
        axis_(axis),
        dimensions_(setup.mesh.dimensions) {}

  [[nodiscard]] FaceState state() const {
    const PointState middle = lines_.state(axis_, cell_);
    const FaceState plain{middle, middle.is_solid()};
    if (!has_neighbour(axis_, -1) || cell_[axis_] == setup_.mesh.cells(axis_)) return plain;
    const std::optional<Tangent> wall = find_wall();
    if (!wall) return plain;

    // A face that is open by only a sliver would hardly tie its cell's pressure to the fluid's.
    const double depth = extent(*wall);
    const double own = mean_over_face(*wall, wall->distance);
    if (own < (plain.is_inside ? 1e-3 : 1e-9) * depth || meets_another_part(*wall)) return plain;

    // For the wall distance s, lap s = 0 and max(s, 0) = s + max(-s, 0). So the Laplacian of the
    // linear shear max(s, 0) is that of the excess max(-s, 0).
    const auto excess = [&](double rise) { return mean_over_face(*wall, -wall->distance - rise); };
    double laplacian = 0;
    for (int link = 0; link < 2 * dimensions_; ++link) {
      const int d = link / 2;
      const double step = offset(d, link % 2 == 0 ? -1 : 1);
      laplacian += (excess(wall->normal[d] * step) - excess(0)) / std::abs(step) / width(d);
    }
    const double wall_coefficient = laplacian * depth > 1e-6 ? laplacian / own : 0;
    if (plain.is_inside && wall_coefficient == 0) return plain;
    return {{static_cast<float>(wall_coefficient), wall->body},
            plain.is_inside,
            std::max(wall->distance, 0.0) / own};
  }

 private:
  [[nodiscard]] double position(int d) const { return lines_.stations(axis_, d).at(cell_[d]); }
  [[nodiscard]] double width(int d) const { return lines_.stations(axis_, d).length(cell_[d]); }
  [[nodiscard]] double offset(int d, int step) const {
    return lines_.stations(axis_, d).at(cell_[d] + step) - position(d);
  }
  [[nodiscard]] bool has_neighbour(int d, int step) const {
    const int i = cell_[d] + step;
    return setup_.is_periodic(d) || (i >= 0 && i < setup_.mesh.cells(d) + (d == axis_ ? 1 : 0));
  }

  // The cell's extent along the wall's normal.
  [[nodiscard]] double extent(const Tangent& wall) const {
    double sum = 0;
    for (int d = 0; d < dimensions_; ++d) sum += std::abs(wall.normal[d]) * width(d);
    return sum;
  }

  [[nodiscard]] double mean_over_face(const Tangent& wall, double distance) const {
    const auto side = [&](int d) {
      return std::max(d < dimensions_ ? std::abs(wall.normal[d]) * width(d) : 0,
                      1e-4 * extent(wall));
    };
    return mean_distance(distance, side((axis_ + 1) % 3), side((axis_ + 2) % 3));
  }

  // The surface nearest to `to`, and within `reach` of it, on the line along d through a face.
  [[nodiscard]] std::optional<SurfacePoint> nearest_surface(int d, const Index& cell, double to,
                                                            double reach) const {
    const std::span<const Run> runs = lines_.runs(axis_, d, lines_.wrapped(cell));
    const std::vector<double>& faces = setup_.mesh.faces[d];
    std::optional<SurfacePoint> nearest;
    constexpr double infinite = std::numeric_limits<double>::infinity();
    double last_leave = -infinite;
    for (auto first = runs.begin(); first != runs.end();) {
      auto last = first;
      while (last + 1 != runs.end() && last[1].enter.at == last->leave.at) ++last;
      const auto consider = [&](double at, int outwards, double clearance, std::uint16_t body) {
        const bool is_cut_off =
            !setup_.is_periodic(d) && (at <= faces.front() || at >= faces.back());
        if (is_cut_off || std::abs(at - to) > reach) return;
        nearest = {at, outwards, std::min(last->leave.at - first->enter.at, clearance), body};
        reach = std::abs(at - to);
      };
      const double next_enter = last + 1 == runs.end() ? infinite : last[1].enter.at;
      consider(first->enter.at, -1, first->enter.at - last_leave, first->body);
      consider(last->leave.at, 1, next_enter - last->leave.at, last->body);
      last_leave = last->leave.at;
      first = last + 1;
    }
    return nearest;
  }

  // The tangent plane from the surface's heights on the lines along d through this face and its
  // neighbours.
  [[nodiscard]] std::optional<Tangent> tangent_along(int d) const {
    const std::optional<SurfacePoint> own =
        nearest_surface(d, cell_, position(d), farthest * width(d));
    if (!own) return std::nullopt;
    Tangent plane{.weight = steepest_rise, .body = own->body};
    plane.normal[d] = 1;
    double room = own->room;
    for (int across = 0; across < dimensions_; ++across) {
      if (across == d) continue;
      double rise = 0;
      double run = 0;
      for (const int step : {-1, 1}) {
        if (!has_neighbour(across, step)) continue;
        const auto next =
            nearest_surface(d, shifted(cell_, across, step), own->at, steepest_rise * width(d));
        if (!next || next->outwards != own->outwards) return std::nullopt;
        rise += step * (next->at - own->at);
        run += step * offset(across, step);
        room = std::min(room, next->room);
        plane.weight =
            std::min(plane.weight, steepest_rise - std::abs(next->at - own->at) / width(d));
      }
      plane.normal[across] = run > 0 ? -rise / run : 0;
    }
    if (room < least_thickness * extent(plane)) return std::nullopt;
    const double scale =
        own->outwards / std::hypot(plane.normal[0], plane.normal[1], plane.normal[2]);
    for (double& component : plane.normal) component *= scale;
    plane.distance = (position(d) - own->at) * scale;
    return plane;
  }

  // The weighted mean of the tangent planes along all axes, so that no axis is preferred. None if
  // they disagree.
  [[nodiscard]] std::optional<Tangent> find_wall() const {
    Tangent sum;
    for (int d = 0; d < dimensions_; ++d) {
      const std::optional<Tangent> one = tangent_along(d);
      if (!one || one->distance > 1.51 * extent(*one) || one->distance < -0.51 * extent(*one)) {
        continue;
      }
      if (dot(sum.normal, one->normal) < 0.9 * sum.weight) return std::nullopt;
      add_to(sum.normal, one->normal, one->weight);
      sum.distance += one->weight * one->distance;
      sum.weight += one->weight;
      sum.body = one->body;
    }
    if (sum.weight <= 0) return std::nullopt;
    for (double& component : sum.normal) component /= sum.weight;
    sum.distance /= sum.weight;
    return sum;
  }

  // Whether a face nearby is solid well in front of the wall, as at the foot of a fin.
  [[nodiscard]] bool meets_another_part(const Tangent& wall) const {
    const Index around{3, 3, dimensions_ == 3 ? 3 : 1};
    const double clear = 0.101 * extent(wall);
    for (int n = 0; n < volume(around); ++n) {
      Index next = cell_;
      double distance = wall.distance;
      for (int d = 0; d < dimensions_; ++d) {
        const int step = unflatten(n, around)[d] - 1;
        if (!has_neighbour(d, step)) continue;
        next[d] += step;
        distance += wall.normal[d] * offset(d, step);
      }
      if (distance > clear && lines_.state(axis_, next).is_solid()) return true;
    }
    return false;
  }

  const Case& setup_;
  const BodyLines& lines_;
  Index cell_;
  int axis_;
  int dimensions_;
};

}  // namespace

FaceState face_state(const Case& setup, const BodyLines& lines, int axis, const Index& cell) {
  return Face(setup, lines, axis, cell).state();
}

}  // namespace squall

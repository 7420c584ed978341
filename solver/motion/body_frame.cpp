#include "solver/motion/body_frame.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "kernels/motion/placement.hpp"
#include "solver/geometry/algorithms.hpp"
#include "solver/geometry/complement.hpp"

namespace squall {
namespace {

constexpr double margin_in_cells = 4;

const Shape& inner_shape(const Body& body) {
  const auto* complement = dynamic_cast<const Complement*>(body.shape.get());
  return complement != nullptr ? complement->inner() : *body.shape;
}

double finest_between(const Mesh& mesh, int axis, double from, double to) {
  double finest = never;
  for (int i = cell_at(mesh.faces[axis], from); i <= cell_at(mesh.faces[axis], to); ++i)
    finest = std::min(finest, cell_width(mesh, axis, i));
  return finest;
}

// The integrals of 1, r and r r over a solid.
struct VolumeMoments {
  double size = 0;
  Point first{};
  Matrix second{};

  // A rod along x, whose section has that area.
  void add_rod(const Point& middle, double length, double section) {
    const double part = length * section;
    size += part;
    add_to(first, middle, part);
    for (int axis = 0; axis < 3; ++axis) add_to(second[axis], middle, part * middle[axis]);
    second[0][0] += part * length * length / 12;
  }
  void merge(const VolumeMoments& other) {
    size += other.size;
    add_to(first, other.first);
    for (int axis = 0; axis < 3; ++axis) add_to(second[axis], other.second[axis]);
  }
};

}  // namespace

// A cell's extent along the normal, at the worst angle that the motion may give that.
double least_thickness(const Mesh& mesh, const Motion& motion, const Point& at,
                       const Point& normal) {
  double kept = 0;
  double turned_width = 0;
  double turned_normal = 0;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    const double width = cell_width(mesh, axis, cell_at(mesh.faces[axis], at[axis]));
    if (motion.turns(axis)) {
      turned_width = std::hypot(turned_width, width);
      turned_normal = std::hypot(turned_normal, normal[axis]);
    } else {
      kept += width * std::abs(normal[axis]);
    }
  }
  return 1.01 * (kept + turned_width * turned_normal);
}

BodyFrame::BodyFrame(const Case& setup, const Body& body)
    : mesh_(setup.mesh), body_(body), holds_fluid_(&inner_shape(body) != body.shape.get()) {
  for (int axis = 0; axis < mesh_.dimensions; ++axis) is_periodic_[axis] = setup.is_periodic(axis);
  find_region();
  const Axes axes(setup);
  const std::optional<Primitive> primitive = inner_shape(body).as_primitive();
  const Case own = own_case(!primitive);
  cut_ = cut_mesh_of(own);
  middle_ = region_.middle();
  if (primitive) {
    for (int axis = 0; axis < mesh_.dimensions; ++axis) {
      if (primitive->is_round[axis]) middle_[axis] = primitive->bounds.middle()[axis];
    }
    distance_.formula = formula_of(*primitive, axes);
    distance_.holds_fluid = holds_fluid_;
  } else {
    samples_ = sample_distance(own, axes, widths_, [&](const Point& at, const Point& normal) {
      return least_thickness(mesh_, *body.motion, at, normal);
    });
    distance_.sampled = samples_.view();
    const float outside = holds_fluid_ ? -1 : 1;
    for (int face = 0; face < 6; ++face) {
      const bool goes_on = goes_on_[axes.user[face / 2]][face % 2];
      distance_.sampled.beyond[face / 2][face % 2] = goes_on ? 0.0F : outside;
    }
  }
  travels_ = !keeps_outline(axes);
}

bool BodyFrame::fits(const Case& setup, const Body& body) const {
  for (int axis = 0; axis < setup.mesh.dimensions; ++axis) {
    if (setup.is_periodic(axis) != is_periodic_[axis]) return false;
  }
  return body.shape == body_.shape && body.motion == body_.motion &&
         setup.mesh.faces == mesh_.faces;
}

bool BodyFrame::stands_on(int axis, int side) const {
  const Extent bounds = body_.shape->bounds();
  const double face = side == 0 ? mesh_.faces[axis].front() : mesh_.faces[axis].back();
  const double foot = (side == 0 ? bounds.min : bounds.max)[axis];
  return body_.motion->is_hinged() && !holds_fluid_ && std::abs(foot - face) < widths_[axis] / 2 &&
         std::abs(body_.motion->pivot[axis] - face) < bounds.length(axis) / 4;
}

// A body that reaches a face goes on past it if it never leaves that face, or has no end of its own
// there: an expression is known only within the domain. So does a flap that is hinged at that face,
// which would otherwise have to open a gap from nothing.
void BodyFrame::find_region() {
  const Motion& motion = *body_.motion;
  const Shape& shape = inner_shape(body_);
  const Extent domain = extent_of(mesh_);
  const Extent bounds = shape.bounds();
  const bool is_expression =
      !holds_fluid_ && !shape.as_primitive() && triangles_of(shape) == nullptr;
  double finest_turned = never;
  for (int axis = 0; axis < mesh_.dimensions; ++axis) {
    widths_[axis] = finest_between(mesh_, axis, bounds.min[axis], bounds.max[axis]);
    if (motion.turns(axis)) finest_turned = std::min(finest_turned, widths_[axis]);
  }
  for (int axis = 0; axis < mesh_.dimensions; ++axis) {
    if (motion.turns(axis)) widths_[axis] = finest_turned;
    const double slack = 0.01 * widths_[axis];
    const bool has_no_end =
        motion.keeps(axis) || is_expression || !std::isfinite(bounds.length(axis));
    goes_on_[axis] = {has_no_end && bounds.min[axis] < domain.min[axis] + slack,
                      has_no_end && bounds.max[axis] > domain.max[axis] - slack};
    for (int side = 0; side < 2; ++side) goes_on_[axis][side] |= stands_on(axis, side);
    if (is_periodic_[axis]) goes_on_[axis].fill(bounds.length(axis) > domain.length(axis) - slack);
    const double margin = margin_in_cells * widths_[axis];
    region_.min[axis] = goes_on_[axis][0] ? domain.min[axis] : bounds.min[axis] - margin;
    region_.max[axis] = goes_on_[axis][1] ? domain.max[axis] : bounds.max[axis] + margin;
  }
  if (holds_fluid_) region_ = region_.within(domain);
}

// Samples lie half a cell apart, unless the body is so large that cutting would take long.
Case BodyFrame::own_case(bool is_sampled) const {
  Case own;
  own.mesh.dimensions = mesh_.dimensions;
  own.bodies = {body_};
  own.bodies[0].motion.reset();
  own.bodies[0].model = WallModel::none;  // as a moving body is thickened by its distance
  for (const double fineness : {is_sampled ? 2.0 : 1.0, 1.0}) {
    for (int axis = 0; axis < mesh_.dimensions; ++axis) {
      const double wanted =
          std::min(fineness * region_.length(axis) / widths_[axis], 1.0 * max_cells_per_axis);
      const int cells =
          round_up(static_cast<int>(std::ceil(wanted - 1e-6)), SampledForm::brick_size);
      own.mesh.faces[axis] = tabulate(0, cells + 1, [&](int i) {
        return std::lerp(region_.min[axis], region_.max[axis], 1.0 * i / cells);
      });
      for (Boundary& end : own.boundary[axis]) end.kind = BoundaryKind::wall;
    }
    if (is_quick_to_grid(own.mesh)) break;
  }
  return own;
}

RoundedForm BodyFrame::formula_of(const Primitive& primitive, const Axes& axes) const {
  RoundedForm form{.radius = primitive.radius};
  double diagonal = 0;
  for (int d = 0; d < 3; ++d) {
    const int axis = axes.user[d];
    const bool is_lacking = axis >= mesh_.dimensions;
    form.is_round[d] = primitive.is_round[axis];
    const double least =
        holds_fluid_ ? 0 : least_thickness(mesh_, *body_.motion, middle_, unit_vector(axis));
    if (form.is_round[d])
      diagonal =
          body_.motion->turns(axis) ? std::max(diagonal, least) : std::hypot(diagonal, least);
    const double growth = std::max(least - primitive.bounds.length(axis), 0.0) / 2;
    form.low[d] = is_lacking || goes_on_[axis][0]
                      ? -never
                      : primitive.bounds.min[axis] - growth - middle_[axis];
    form.high[d] = is_lacking || goes_on_[axis][1]
                       ? never
                       : primitive.bounds.max[axis] + growth - middle_[axis];
  }
  if (form.radius > 0) form.radius = std::max(form.radius, diagonal / 2);
  return form;
}

// Turned by a few odd angles, each point of the surface must stay on it, to a quarter of a cell.
bool BodyFrame::keeps_outline(const Axes& axes) const {
  const Motion& motion = *body_.motion;
  if (!motion.is_hinged()) return false;
  const auto distance_at = [&](const Point& at) {
    const Point way = difference(at, middle_);
    return distance_({way[axes.user[0]], way[axes.user[1]], way[axes.user[2]]});
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (!motion.uses(3 + axis)) continue;
    const double slack = widths_[axis == 0 ? 1 : 0] / 4;
    for (const double angle : {0.1, 0.37, 1.0, 2.3, 3.9}) {
      const Matrix rotation = Quaternion::about(axis, angle).matrix();
      for (const Facet& facet : cut_->facets()) {
        Point at = cut_->position(facet, facet.centroid);
        if (mesh_.dimensions == 2) at[2] = 0;
        Point turned = rotation.times(difference(at, motion.pivot));
        add_to(turned, motion.pivot);
        if (std::abs(distance_at(turned) - distance_at(at)) > slack) return false;
      }
    }
  }
  return true;
}

double BodyFrame::area() const {
  const std::span<const Facet> facets = cut_->facets();
  return std::accumulate(facets.begin(), facets.end(), 0.0,
                         [](double sum, const Facet& facet) { return sum + norm(facet.area); });
}

// From evenly spread lines along x, on each of which the integrals are exact.
MassProperties BodyFrame::mass_properties() const {
  const Shape& shape = inner_shape(body_);
  const bool is_2d = mesh_.dimensions == 2;
  const std::array lines{is_2d ? 8192 : 256, is_2d ? 1 : 256};
  const Extent box = region_.within(shape.bounds());
  const double section = box.length(1) * (is_2d ? 1 : box.length(2)) / (lines[0] * lines[1]);
  std::vector<VolumeMoments> rows(lines[0]);
  in_parallel(lines[0], [&](std::int64_t j) {
    for (int k = 0; k < lines[1]; ++k) {
      Point at{0, std::lerp(box.min[1], box.max[1], (static_cast<double>(j) + 0.5) / lines[0]),
               std::lerp(box.min[2], box.max[2], (k + 0.5) / lines[1])};
      for (const Chord& chord : shape.chords({0, at, 1e-13 * box.longest()})) {
        const double from = std::max(chord.enter.at, box.min[0]);
        const double to = std::min(chord.leave.at, box.max[0]);
        at[0] = std::midpoint(from, to);
        rows[j].add_rod(difference(at, middle_), std::max(to - from, 0.0), section);
      }
    }
  });
  VolumeMoments all;
  for (const VolumeMoments& row : rows) all.merge(row);
  MassProperties found{all.size, middle_};
  if (all.size == 0) return found;
  for (double& moment : all.first) {
    if (std::abs(moment) < 1e-12 * all.size * box.longest())
      moment = 0;  // round-off of a symmetric body
  }
  add_to(found.centroid, all.first, 1 / all.size);
  for (int axis = 0; axis < 3; ++axis)
    add_to(all.second[axis], all.first, -all.first[axis] / all.size);
  for (int axis = 0; axis < 3; ++axis) {
    add_to(found.inertia[axis], all.second[axis], -1);
    found.inertia[axis][axis] += all.second[0][0] + all.second[1][1] + all.second[2][2];
  }
  return found;
}

std::shared_ptr<const BodyFrame> frame_of(const Case& setup, const Body& body) {
  Gridding& gridding = *setup.gridding;
  const std::scoped_lock lock(gridding.mutex);
  for (const auto& frame : gridding.frames) {
    if (frame->fits(setup, body)) return frame;
  }
  return gridding.frames.emplace_back(std::make_shared<const BodyFrame>(setup, body));
}

bool has_travelling_body(const Case& setup) {
  return std::ranges::any_of(setup.bodies, [&](const Body& body) {
    return body.motion && frame_of(setup, body)->travels();
  });
}

}  // namespace squall

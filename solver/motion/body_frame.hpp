// A moving body in its own frame, where it lies as the case file puts it. All is in the user's
// axes, but for the distance.
#pragma once

#include <array>
#include <memory>

#include "solver/geometry/shape.hpp"
#include "solver/immersed/cut_mesh.hpp"
#include "solver/motion/distance_samples.hpp"

namespace squall {

// Of a solid of unit density.
struct MassProperties {
  double volume = 0;
  Point centroid{};
  Matrix inertia{};  // about that
};

class BodyFrame {
 public:
  BodyFrame(const Case& setup, const Body& body);
  BodyFrame(const BodyFrame&) = delete;
  BodyFrame& operator=(const BodyFrame&) = delete;

  // Whether this is what the case would give.
  [[nodiscard]] bool fits(const Case& setup, const Body& body) const;

  // The body and a margin of some cells. It ends at a face of the domain that the body goes on
  // past.
  [[nodiscard]] const Extent& region() const { return region_; }
  [[nodiscard]] const Point& middle() const { return middle_; }
  // The body on a uniform mesh of that region, which gives it a surface that moves with it.
  [[nodiscard]] const CutMesh& cut() const { return *cut_; }
  [[nodiscard]] double area() const;
  [[nodiscard]] bool holds_fluid() const { return holds_fluid_; }
  // Of the body, or of the fluid that it holds.
  [[nodiscard]] MassProperties mass_properties() const;

  // By internal axis, with its samples on the host.
  [[nodiscard]] const BodyDistance& distance() const { return distance_; }
  [[nodiscard]] const DistanceSamples& samples() const { return samples_; }
  // False if it only spins within its own outline.
  [[nodiscard]] bool travels() const { return travels_; }

 private:
  [[nodiscard]] bool stands_on(int axis, int side) const;  // hinged at that face of the domain
  void find_region();
  [[nodiscard]] Case own_case(bool is_sampled) const;
  [[nodiscard]] RoundedForm formula_of(const Primitive& primitive, const Axes& axes) const;
  [[nodiscard]] bool keeps_outline(const Axes& axes) const;

  Mesh mesh_;
  std::array<bool, 3> is_periodic_{};
  Body body_;
  bool holds_fluid_ = false;
  Extent region_;
  std::array<std::array<bool, 2>, 3> goes_on_{};  // past the region, by axis and side
  Point middle_{};
  Point widths_{};  // of the finest cells in the region; the axes that are turned share the least
  std::shared_ptr<const CutMesh> cut_;
  DistanceSamples samples_;
  BodyDistance distance_;
  bool travels_ = true;
};

// Made at the first call for a case and its copies, and kept.
std::shared_ptr<const BodyFrame> frame_of(const Case& setup, const Body& body);

bool has_travelling_body(const Case& setup);

// The least thickness of a moving part with this normal, near that point. A thinner one could lie
// between the corners of a cell, and leak.
double least_thickness(const Mesh& mesh, const Motion& motion, const Point& at,
                       const Point& normal);

}  // namespace squall

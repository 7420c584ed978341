// Whether a scalar has a front, or may get one, so that it needs the bounded scheme.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/scalar/smoothness.hpp"
#include "solver/case/case.hpp"
#include "solver/case/value_range.hpp"

namespace squall {

// Whether a front may come too suddenly for a review, so that the scalar must stay bounded.
bool may_meet_sudden_front(const Case& setup, const Scalar& scalar);

// Whether the flow makes the scalar's structure far finer than a cell. The integrals are those of
// |u|^2 / 2 and |grad u|^2.
bool strain_outruns_diffusion(const Case& setup, const Scalar& scalar, double energy,
                              double squared_gradient);

// Judges a scalar by how near central advection brings it to its bounds. Values are less its
// offset.
class FrontDetector {
 public:
  FrontDetector(const Case& setup, const Scalar& scalar, double offset);

  // It is harder to leave the bounded scheme than to stay out of it.
  bool finds_front(const ScalarSmoothness& found, bool is_bounded, bool is_at_start);

  // The extremes of the first field that was judged, and of the prescribed values.
  std::optional<ValueRange> bounds;

 private:
  // What sets one of the two bounds.
  enum class Origin : std::uint8_t {
    fluid,   // some fluid has that value, at the start or where it enters
    wall,    // only a wall has it, and the fluid nears it by diffusion
    supply,  // a source or a flux may carry the scalar past it
  };

  static double leeway(Origin origin, bool is_bounded);

  bool is_buoyant_;
  bool starts_with_front_ = false;
  ValueRange prescribed_;
  std::array<Origin, 2> origins_{};  // of the lower bound and the upper
};

}  // namespace squall

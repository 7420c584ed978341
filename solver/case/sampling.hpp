// What a case's expressions give at a few thousand places, found quickly at any size.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/time/control.hpp"
#include "solver/case/case.hpp"

namespace squall {

struct SampledRange {
  double low = never;
  double high = -never;

  [[nodiscard]] double width() const { return std::max(high - low, 0.0); }
  [[nodiscard]] double magnitude() const { return std::max({high, -low, 0.0}); }
};

// At evenly spread places in the domain, at the start, with the fluid moving as given.
std::vector<double> sampled_values(const Case& setup, const Expression& field,
                                   const Point& velocity = {});
// Of a scalar's initial, reference, boundary and body values.
SampledRange sampled_range(const Case& setup, const Scalar& scalar);

struct SampledLimits {
  double advective_rate;  // the CFL rate of the initial, wall, inflow and bulk velocities
  double inviscid_dt;     // that those and the forcing allow
};
SampledLimits sampled_limits(const Case& setup);

}  // namespace squall

// The solid in which an expression is negative.
#pragma once

#include <memory>

#include "solver/geometry/shape.hpp"

namespace squall {

// The expression, in x y z, need not be a true distance. The solid ends at the domain's faces,
// but for one that reaches less than a period past a periodic face and so comes back at the other.
std::shared_ptr<const Shape> make_distance_shape(const Expression& distance, const Case& setup);

}  // namespace squall

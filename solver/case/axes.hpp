// Which of the user's axes plays which part inside, and how the mesh is split among ranks.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/index.hpp"
#include "solver/case/case.hpp"

namespace squall {

// What diagonalises the second derivative along an axis, from the cheapest on.
enum class Basis : std::uint8_t { fourier, cosine, eigenvectors };

// Of one of the user's axes, whatever its length; eigenvectors if it is stretched or one cell.
Basis trigonometric_basis(const Case& setup, int axis);

// Dense eigenvectors take cubic time to find.
inline constexpr int max_cells_with_eigenvectors = 16384;

// The order depends on the case alone, never on the device or the number of ranks.
struct Axes {
  Index user;        // by internal axis
  Index internal{};  // by the user's axis
  Index cells{};     // of the whole mesh, by internal axis
  std::array<Basis, 2> basis{};
  bool is_2d;

  // The axis that is dearest to transform becomes the slab axis, which needs no transform.
  explicit Axes(const Case& setup);

  [[nodiscard]] Index to_user(const Index& by_internal_axis) const;
};

// The planes that one rank owns.
struct Slab {
  int first;
  int planes;

  // Throws InputError if there are too many ranks.
  Slab(const Axes& axes, int rank, int ranks);
};

}  // namespace squall

// The map between the user's axes and the internal ones, and the split of the mesh among ranks.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/index.hpp"
#include "solver/case/case.hpp"

namespace squall {

// The basis that diagonalises the second derivative along an axis, cheapest first. Sines are for
// a pressure face; a device that has no transform for them takes eigenvectors.
enum class Basis : std::uint8_t { fourier, cosine, sine, eigenvectors };

// The basis of a user's axis, ignoring its length: eigenvectors only if stretched or of one cell.
Basis trigonometric_basis(const Case& setup, int axis);

// Dense eigenvectors take cubic time to find.
inline constexpr int max_cells_with_eigenvectors = 16384;

// The order depends on the case alone, never on the device or the number of ranks.
struct Axes {
  Index user;        // the user's axis of each internal axis
  Index internal{};  // the internal axis of each of the user's
  Index cells{};     // of the whole mesh, by internal axis
  std::array<Basis, 2> basis{};
  bool is_2d;
  int radius;        // of the momentum stencil at the start
  int ghosts;        // layers, for the widest stencil that the run may come to
  int least_planes;  // of a slab, as ghosts come from the nearest rank alone

  // The axis that costs most to transform becomes the slab axis, which needs no transform.
  explicit Axes(const Case& setup);

  [[nodiscard]] Index to_user(const Index& by_internal_axis) const;
  [[nodiscard]] Index to_internal(const Index& by_user_axis) const {
    return {by_user_axis[user[0]], by_user_axis[user[1]], by_user_axis[user[2]]};
  }
  // With its coordinates and velocities by internal axis.
  [[nodiscard]] Expression to_internal(const Expression& expression) const;
};

// The planes that one rank owns.
struct Slab {
  int first;
  int planes;
  int number;  // of this slab, which is its rank
  int count;   // of all slabs
  bool has_neighbours;

  // Throws InputError if there are too many ranks.
  Slab(const Axes& axes, int rank, int ranks);
};

}  // namespace squall

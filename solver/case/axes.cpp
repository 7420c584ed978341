#include "solver/case/axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "solver/errors.hpp"

namespace squall {
namespace {

constexpr int longest_sine = 2048;  // that a GPU transforms along either axis

// A large prime factor in the length makes an FFT several times slower. A matrix product is then
// faster, up to the length at which its O(n^2) cost catches up.
bool suits_fft(int length) {
  constexpr int longest_product = 1024;
  int rest = length;
  for (const int prime : {2, 3, 5, 7, 11, 13}) {
    while (rest % prime == 0) rest /= prime;
  }
  return rest == 1 || length > longest_product;
}

Basis basis_of(const Case& setup, int axis) {
  return suits_fft(setup.mesh.cells(axis)) ? trigonometric_basis(setup, axis) : Basis::eigenvectors;
}

}  // namespace

Basis trigonometric_basis(const Case& setup, int axis) {
  if (setup.mesh.cells(axis) == 1 || !setup.mesh.is_uniform(axis)) return Basis::eigenvectors;
  if (std::ranges::count(setup.boundary[axis], BoundaryKind::pressure, &Boundary::kind) > 0)
    return setup.mesh.cells(axis) <= longest_sine ? Basis::sine : Basis::eigenvectors;
  return setup.is_periodic(axis) ? Basis::fourier : Basis::cosine;
}

Axes::Axes(const Case& setup)
    : user{0, 1, 2},
      is_2d(setup.mesh.dimensions == 2),
      radius(setup.order == 4 || setup.advection == Advection::upwind ? 2 : 1),
      ghosts(setup.advection == Advection::automatic || !setup.bodies.empty() ? most_ghosts
                                                                              : radius + 1),
      least_planes(setup.has_modelled_body() ? most_ghosts : ghost_width) {
  const Mesh& mesh = setup.mesh;
  const Index by_user_axis{static_cast<int>(basis_of(setup, 0)),
                           static_cast<int>(basis_of(setup, 1)),
                           static_cast<int>(basis_of(setup, 2))};

  // An axis of a few cells is cheap in any basis, and as slab axis could not be split among ranks.
  constexpr int few = 4;
  const auto slab_merit = [&](int axis) {
    return std::tuple(mesh.cells(axis) > few, mesh.cells(axis) > few ? by_user_axis[axis] : 0,
                      mesh.cells(axis), axis);
  };
  auto* const last =
      std::ranges::max_element(user.begin(), user.begin() + mesh.dimensions, {}, slab_merit);
  std::iter_swap(last, &user[slab_axis]);

  // Of the other two, the cheaper basis comes first, as the transforms expect.
  const auto place = [&](int axis) {
    return std::tuple(by_user_axis[axis], -mesh.cells(axis), axis);
  };
  if (place(user[1]) < place(user[0])) std::swap(user[0], user[1]);

  for (int d = 0; d < 3; ++d) {
    internal[user[d]] = d;
    cells[d] = mesh.cells(user[d]);
  }
  for (int d = 0; d < 2; ++d) {
    basis[d] = static_cast<Basis>(by_user_axis[user[d]]);
    if (basis[d] == Basis::eigenvectors && cells[d] > max_cells_with_eigenvectors) {
      throw InputError(fmt::format(
          "mesh.{} has {} stretched cells; only one stretched axis may have more than {}",
          axis_names[user[d]], cells[d], max_cells_with_eigenvectors));
    }
  }
}

Index Axes::to_user(const Index& by_internal_axis) const {
  return {by_internal_axis[internal[0]], by_internal_axis[internal[1]],
          by_internal_axis[internal[2]]};
}

Expression Axes::to_internal(const Expression& expression) const {
  std::vector<Instruction> code = expression.code();
  for (Instruction& instruction : code) {
    if (instruction.op != Op::variable) continue;
    if (instruction.variable == time_variable || instruction.variable >= pressure_variable)
      continue;
    const int vector = instruction.variable < time_variable ? position_variable : velocity_variable;
    instruction.variable = vector + internal[instruction.variable - vector];
  }
  return Expression(std::move(code));
}

Slab::Slab(const Axes& axes, int rank, int ranks)
    : number(rank), count(ranks), has_neighbours(ranks > 1) {
  const int all = axes.cells[slab_axis];
  const int most = std::max(1, all / axes.least_planes);
  if (ranks > most) {
    throw InputError(fmt::format(
        "{} ranks are too many: the mesh is split along {}, whose {} cells allow at most {}", ranks,
        axis_names[axes.user[slab_axis]], all, most));
  }
  first = rank * (all / ranks) + std::min(rank, all % ranks);
  planes = all / ranks + (rank < all % ranks ? 1 : 0);
}

}  // namespace squall

// Solves div grad x = r directly: axes 0 and 1 are diagonalised, which leaves a line for each mode.
#pragma once

#include <cstddef>

#include "solver/pressure/partitioned_tridiagonal.hpp"
#include "solver/pressure/plane_transforms.hpp"

namespace squall {

template <class Real>
class PressureSolver {
 public:
  PressureSolver(const Case& setup, const Axes& axes, const Grid<Real>& grid,
                 Backend<Real>& backend, Storage& storage, Communicator& communicator);

  // Where r goes. Between solves it is free for other use.
  [[nodiscard]] Real* source() const { return source_; }
  [[nodiscard]] const TransformOrder& source_order() const { return transforms_.shapes.cells; }
  [[nodiscard]] std::size_t source_size() const { return source_size_; }

  // Spoils the source, and `scratch`, which is the allocation of any idle field. Fills the interior
  // of `result`, up to a constant.
  void solve(Real* scratch, Real* result, const Unfinished<Real>& unfinished = {});
  [[nodiscard]] bool can_finish_divergence() const {
    return transforms_.to_real_modes && transforms_.forward.size() == 1;
  }

 private:
  void solve_lines(Real* modes);

  PlaneTransforms<Real> transforms_;
  std::size_t source_size_;
  Real* source_;
  Backend<Real>& backend_;
  bool has_neighbours_;
  TridiagonalSystems<Real> lines_;
  PartitionedTridiagonal<Real> partitioned_;
};

}  // namespace squall

// Solves div grad x = r directly: axes 0 and 1 are diagonalised, which leaves a tridiagonal system
// along axis 2 for each mode.
#pragma once

#include <cstddef>
#include <vector>

#include "solver/pressure/partitioned_tridiagonal.hpp"
#include "solver/pressure/plane_transforms.hpp"

namespace squall {

// What a PressureSolver allocates, and sends in a step.
Costs pressure_costs(const Subdomain& local);

template <class Real>
class PressureSolver {
 public:
  PressureSolver(const Subdomain& local, const Grid<Real>& grid, Backend<Real>& backend,
                 Storage& storage, Communicator& communicator);

  // Where r goes.
  [[nodiscard]] Real* source() const { return source_; }
  [[nodiscard]] const TransformOrder& source_order() const { return transforms_.shapes.cells; }

  // Fills the interior of `result` with x, which is 0 on the pressure faces, or without any has a
  // free constant. Overwrites the source, and `scratch`, which is a field's whole allocation.
  void solve(Real* scratch, Real* result, const Unfinished<Real>& unfinished = {});
  // The same, and starts the exchange of that halo of x.
  void solve_and_send(Real* scratch, Real* result, const Unfinished<Real>& unfinished, Halo halo);
  [[nodiscard]] bool can_finish_divergence() const {
    return transforms_.to_real_modes && transforms_.forward.size() == 1;
  }

 private:
  // Some of the columns. Those of one piece are eliminated while the ends of another travel.
  struct Piece {
    int first;
    TridiagonalSystems<Real> lines;
    PartitionedTridiagonal<Real> partitioned;
  };

  void solve_lines(Real* modes);

  const Grid<Real>& grid_;
  Backend<Real>& backend_;
  Communicator& communicator_;
  PlaneTransforms<Real> transforms_;
  Real* source_;  // among ranks, with room for a plane before it
  std::vector<Piece> pieces_;
};

}  // namespace squall

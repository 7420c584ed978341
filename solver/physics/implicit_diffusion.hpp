// The implicit part of a stage, for the velocity and the scalars.
#pragma once

#include <vector>

#include "kernels/linear/implicit_diffusion.hpp"
#include "solver/pressure/partitioned_tridiagonal.hpp"

namespace squall {

template <class Real>
class ImplicitDiffusion {
 public:
  ImplicitDiffusion(const Subdomain& local, const Grid<Real>& grid, Backend<Real>& backend,
                    Storage& storage, Communicator& communicator);

  [[nodiscard]] bool is_on() const { return !axes_.empty(); }

  // Completes a stage whose explicit terms are done. The bodies are imposed on the increment before
  // it is solved for. A stage that takes no time, or only finds du/dt, has no implicit part.
  template <class HoldAtBodies>
  void advance(const DiffusingFields<Real>& fields, const HoldAtBodies& hold_at_bodies) {
    const StageInterval& interval = fields.pressure.interval;
    if (!is_on() || interval.to == interval.from || interval.gives_rate())
      return hold_at_bodies(interval);
    add_diffusion(fields);
    StageInterval amid = interval;
    amid.result = StageInterval::Result::increment;
    hold_at_bodies(amid);
    solve(fields);
  }

 private:
  void add_diffusion(const DiffusingFields<Real>& fields) const;
  void solve(DiffusingFields<Real> fields);

  const Grid<Real>& grid_;
  Backend<Real>& backend_;
  bool has_neighbours_;
  bool cuts_lines_;
  double smooth_dt_;
  std::vector<int> axes_;  // internal axes
  PartitionedTridiagonal<Real> partitioned_;
};

}  // namespace squall

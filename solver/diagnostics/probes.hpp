// Values at points, interpolated from a field.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/state.hpp"

namespace squall {

// For all probes of a case, in the fields that live at one kind of point.
template <class Real>
class ProbeStencil {
 public:
  // The last two are as for probe_weights().
  ProbeStencil(const Case& setup, State<Real>& state, int component, bool use_ghosts);

  // By probe, over all ranks.
  [[nodiscard]] std::vector<double> read(const Real* field) const;

 private:
  struct Term {
    std::size_t probe;
    double weight;
  };

  State<Real>& state_;
  std::size_t probes_;
  std::vector<Term> terms_;  // of this slab
  const std::int64_t* offsets_ = nullptr;
  double* values_ = nullptr;
};

}  // namespace squall

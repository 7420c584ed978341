#include "kernels/cpu/row_update.hpp"

namespace squall::cpu {

template <class Real>
RowFunction wide_row_function(const Stage<Real>& stage) {
  RowFunction chosen;
  with_wide_terms(stage.grid, stage.equation,
                  [&]<class Terms>(Terms) { chosen = row_function<Terms>(stage); });
  return chosen;
}

template RowFunction wide_row_function(const Stage<float>&);
template RowFunction wide_row_function(const Stage<double>&);

}  // namespace squall::cpu

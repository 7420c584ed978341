// The tables of some forcings or sources on one slab.
#pragma once

#include <vector>

#include "kernels/core/backend.hpp"
#include "kernels/forcing/tabulate.hpp"
#include "solver/forcing/factorisation.hpp"

namespace squall {

template <class Real>
class Tabulation {
 public:
  // The control may hold any time.
  Tabulation(const Grid<Real>& grid, Backend<Real>& backend, Storage& storage,
             const Control* control)
      : grid_(grid), backend_(backend), storage_(storage), control_(control) {}

  // Makes the tables, and fills those that never change.
  SumOfProducts add(const Factorisation& plan);
  // Fills the others.
  void update(const StepTime& time, const Unprojected<Real>& flow) const;

  [[nodiscard]] bool has_whole_tables() const { return has_whole_tables_; }

 private:
  struct Fills {
    struct Launch {
      Region region;
      FillSmallTables<Real> kernel;
    };
    std::vector<Launch> small;
    std::vector<FillWholeTable<Real>> whole;  // which may read the small ones, and earlier ones
  };

  void run(const Fills& fills, const StepTime& time, const Unprojected<Real>& flow) const;

  const Grid<Real>& grid_;
  Backend<Real>& backend_;
  Storage& storage_;
  const Control* control_;
  Fills changing_;
  bool has_whole_tables_ = false;
};

}  // namespace squall

// Plans the tables that turn a forcing or a source into a SumOfProducts.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "solver/case/axes.hpp"
#include "solver/forcing/terms.hpp"

namespace squall {

struct TablePlan {
  Expression value;  // its variable first_table_variable + n is table n, which comes earlier
  Dependence dependence = 0;
  bool is_whole = false;      // whether it has a value for each cell
  std::optional<int> gate{};  // NOLINT(readability-redundant-member-init): its term's other factor

  [[nodiscard]] bool changes() const { return dependence >= on_time; }
  // Along each axis. A tile that overhangs the slab reads one cell further.
  [[nodiscard]] Index extent(const Index& cells) const;
};

// All is by internal axis.
struct Factorisation {
  struct Term {
    int first;  // tables
    int second;
    int carrier;
  };

  int component;
  double constant = 0;
  std::vector<TablePlan> tables;
  std::vector<Term> terms;
  int first_drag = 0;
  Expression nonlinear;  // as in SumOfProducts

  // With `parts_drag`, the terms in the component's own velocity whose factors are steady come
  // last.
  Factorisation(const Expression& given, int own_component, const Axes& axes, bool parts_drag);

  // That a Tabulation allocates for a slab of these cells.
  [[nodiscard]] std::size_t bytes(const Index& cells) const;

 private:
  void add_term(const ProductTerm& term, const Index& cells);
  int add_table(const Expression& value);
  Expression with_tables(const Expression& value);
  [[nodiscard]] bool is_whole(Dependence dependence) const {
    return (dependence & mesh_) == mesh_ || dependence >= on_velocity;
  }

  Dependence mesh_;
};

// Whether the term is a drag, or a growth, of component c at a rate that does not change in time.
bool is_steady_drag(const ProductTerm& term, int c);

}  // namespace squall

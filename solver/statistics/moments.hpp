// The tables of means and second moments, and how a sample fills them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "solver/diagnostics/diagnostics.hpp"
#include "solver/statistics/tables.hpp"

namespace squall {

template <class Real>
class Moments {
 public:
  // The velocity, the pressure or a scalar.
  struct Variable {
    std::string name;
    // The fields of the present state: a velocity's components, or else the other field.
    std::function<Operands<Real, Strides>()> fields;
    std::vector<int> operands;  // those that it has
    const Table* mean = nullptr;

    // In a table of the variable, and along which axis it is staggered.
    static int value_of(int operand) { return operand == other_field ? 0 : operand; }
    static Index to_upper_face(int operand) { return along(operand, 1); }
    // One of its operands in a copy of its means, as the other field.
    [[nodiscard]] Means as_other(double* copy, int operand) const {
      return {{nullptr, nullptr, nullptr, mean->view(copy, value_of(operand)).data},
              mean->bins.steps};
    }
  };

  // Tables that depend on others come after them.
  Moments(const Case& setup, State<Real>& state, const Scalars<Real>& scalars,
          Diagnostics<Real>& diagnostics, Tables<Real>& tables, Adder<Real>& adder);

  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  // By internal axis; the missing axis of a 2D flow counts as averaged.
  [[nodiscard]] const AxisFlags& averaged() const { return averaged_; }
  // Of each cell along an averaged axis, from the first of the whole mesh on.
  [[nodiscard]] const double* weights(int d) const { return weights_[d]; }

 private:
  // Over the slab, with its ghosts along the other axes if wanted.
  [[nodiscard]] AxisSum reduction(bool with_ghosts) const;
  [[nodiscard]] Bins bins(const AxisSum& over) const;
  // Adds the other ranks' part of the sample, if there is any.
  void complete(const Table& table) const;
  // A table of plain means. measure(table) fills this rank's part of its sample.
  const Table& add_linear(const std::string& name, const AxisSum& over,
                          const std::vector<int>& places, std::initializer_list<Averages> wanted,
                          std::function<void(const Table&)> measure);
  // Of term(), which is made anew for each sample.
  template <class MakeTerm>
  const Table& add_term(const std::string& name, const std::vector<int>& places,
                        const MakeTerm& term);

  void add_variables(const Case& setup, const Scalars<Real>& scalars,
                     Diagnostics<Real>& diagnostics);
  void add_second_moments(const Case& setup);
  void add_modelled(const Case& setup, Diagnostics<Real>& diagnostics);
  void add_mean(Variable variable, const std::vector<int>& places);
  // Of the velocity and, unless that is null, another variable.
  template <class Form>
  const Table& add_moments(const std::string& name, const Form& form,
                           const std::vector<int>& places, const Variable* other);

  static constexpr std::size_t first_scalar = 2;  // of the variables

  State<Real>& state_;
  Tables<Real>& tables_;
  Adder<Real>& adder_;
  std::vector<int> vector_;  // the places of components, in the user's order
  std::vector<int> tensor_;
  AxisFlags averaged_{};
  bool averages_any_ = false;
  std::array<const double*, 3> weights_{};
  std::vector<Variable> variables_;
};

}  // namespace squall

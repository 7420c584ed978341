#include "solver/statistics/moments.hpp"

namespace squall {

template <class Real>
Moments<Real>::Moments(const Case& setup, State<Real>& state, const Scalars<Real>& scalars,
                       Diagnostics<Real>& diagnostics, const StatisticsPlan& plan,
                       const Reducer<Real>& reducer)
    : state_(state),
      scalars_(scalars),
      diagnostics_(diagnostics),
      plan_(plan),
      reducer_(reducer),
      stresses_{state.grid, setup.viscosity, state.given.equation.wide},
      inv_prandtl_(1 / setup.turbulence.prandtl) {
  for (int d = 0; d < 3; ++d) {
    if (!plan.weights[d].empty()) weights_[d] = state.storage.upload(plan.weights[d]);
    const int axis = state.axes.user[d];
    if (plan.averaged[d] && setup.is_periodic(axis) && setup.mesh.is_uniform(axis)) {
      stresses_.lower_edges_only |= 1 << d;
    }
  }
}

template <class Real>
Operands<Real, Strides> Moments<Real>::fields(int variable) const {
  const Strides& strides = state_.grid.layout.strides;
  if (variable == velocity_index) {
    const auto [u, v, w] = diagnostics_.velocity();
    return {{u, v, w, nullptr}, strides};
  }
  if (variable == pressure_index) {
    const auto& pressure = diagnostics_.pressure();
    return {{nullptr, nullptr, nullptr, pressure.field}, strides, pressure.level};
  }
  const int n = variable - first_scalar_index;
  return {{nullptr, nullptr, nullptr, scalars_.field(n)}, strides, -scalars_.offset(n)};
}

template <class Real>
std::vector<int> Moments<Real>::operands(int variable) const {
  if (variable != velocity_index) return {other_field};
  return state_.axes.is_2d ? std::vector{0, 2} : std::vector{0, 1, 2};
}

template <class Real>
Means Moments<Real>::means(int variable, std::optional<Averages> over_time) const {
  const auto copy = [&](const Table& mean) {
    return over_time ? mean.average(*over_time) : mean.sample;
  };
  const Table& other = plan_.tables[variable];
  Means all = plan_.velocity_means(copy(plan_.tables[velocity_index]));
  if (variable != velocity_index) all.data[other_field] = other.view(copy(other)).data;
  return all;
}

template <class Real>
template <class Visit>
void Moments<Real>::with_form(const Table& table, const Visit& visit) const {
  if (table.content == Table::Content::stresses) visit(stresses_);
  if (table.content == Table::Content::variance) visit(Square{});
  if (table.content == Table::Content::flux)
    visit(Fluxes<Real>{state_.grid, stresses_.wide.advection != 0});
}

template <class Real>
void Moments<Real>::measure(const Table& table) const {
  if (!table.has_sample) return;
  const Grid<Real>& grid = state_.grid;
  const auto sum = [&](const auto& term) { reducer_.sum(table.sum, weights_, term, table.sample); };
  if (table.content == Table::Content::mean) {
    measure_mean(table);
  } else if (table.content == Table::Content::eddy_viscosity) {
    sum(FieldValue<Real>{diagnostics_.eddy_viscosity(), grid.layout.strides, 0, 0});
  } else if (table.content == Table::Content::subgrid_stresses) {
    sum(SubgridStresses<Real>{grid, fields(velocity_index), diagnostics_.eddy_viscosity()});
  } else if (table.content == Table::Content::subgrid_flux) {
    sum(SubgridFluxes<Real>{grid, fields(table.variable).data[other_field],
                            diagnostics_.eddy_viscosity(), inv_prandtl_});
  } else {
    auto both = fields(velocity_index);
    const auto other = fields(table.variable);
    both.data[other_field] = other.data[other_field];
    both.level = other.level;
    with_form(table, [&]<class Form>(const Form& form) {
      sum(Fluctuation<Real, Form>{form, both, means(table.variable)});
    });
  }
  const std::span all(table.sample, table.size());
  if (plan_.averaged[slab_axis]) reducer_.sum_over_ranks(all, all);
}

// Along an averaged axis, the velocity normal to it is first moved to the cell centres.
template <class Real>
void Moments<Real>::measure_mean(const Table& table) const {
  const auto [data, strides, level] = fields(table.variable);
  for (const int c : operands(table.variable)) {
    const std::int64_t to_upper_face =
        c != other_field && plan_.averaged[c] ? strides(along(c, 1)) : 0;
    reducer_.sum(table.sum, weights_, FieldValue<Real>{data[c], strides, to_upper_face, level},
                 table.values(table.sample, value_of(c)).data());
  }
}

template <class Real>
void Moments<Real>::update(const Table& table, Averages which, double share) const {
  if (!table.is_second_moment()) {
    state_.backend->for_each(List{table.size()}.region(),
                             UpdateMeans{table.sample, table.average(which), share});
    return;
  }
  with_form(table, [&]<class Form>(const Form& form) {
    state_.backend->for_each(table.bins.box,
                             UpdateMoments<Form>{form,
                                                 means(table.variable),
                                                 means(table.variable, which),
                                                 table.view(table.sample).read_only(),
                                                 table.view(table.average(which)),
                                                 share,
                                                 {}});
  });
}

template class Moments<float>;
template class Moments<double>;

}  // namespace squall

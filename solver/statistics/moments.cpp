#include "solver/statistics/moments.hpp"

#include <utility>

#include "solver/case/metrics.hpp"
#include "solver/statistics/extent.hpp"

namespace squall {
namespace {

std::vector<int> tensor_places(const Index& internal) {
  std::vector<int> places;
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) places.push_back(tensor_place(internal[a], internal[b]));
  }
  return places;
}

std::vector<int> followed_by(std::vector<int> places, int last) {
  places.push_back(last);
  return places;
}

}  // namespace

template <class Real>
Moments<Real>::Moments(const Case& setup, State<Real>& state, const Scalars<Real>& scalars,
                       Diagnostics<Real>& diagnostics, Tables<Real>& tables, Adder<Real>& adder)
    : state_(state),
      tables_(tables),
      adder_(adder),
      vector_(state.axes.internal.begin(), state.axes.internal.end()),
      tensor_(tensor_places(state.axes.internal)) {
  const Grid<Real>& grid = state.grid;
  for (int d = 0; d < 3; ++d) {
    averaged_[d] = !grid.spans(d) || averaging_of(setup).axes[state.axes.user[d]];
    if (!averaged_[d] || !grid.spans(d)) continue;
    averages_any_ = true;
    const AxisMetrics line(setup, state.axes.user[d]);
    weights_[d] = state.storage.upload(tabulate(
        0, line.cells(), [&](int i) { return line.width(i) / (line.end(1) - line.end(0)); }));
  }
  add_variables(setup, scalars, diagnostics);
  add_second_moments(setup);
  if (setup.has_eddy_viscosity()) add_modelled(setup, diagnostics);
}

template <class Real>
void Moments<Real>::add_variables(const Case& setup, const Scalars<Real>& scalars,
                                  Diagnostics<Real>& diagnostics) {
  using Fields = Operands<Real, Strides>;
  const Layout& layout = state_.grid.layout;
  const auto velocity = [&diagnostics, &layout] {
    const auto [u, v, w] = diagnostics.velocity();
    return Fields{{u, v, w, nullptr}, layout.strides};
  };
  const auto pressure = [&diagnostics, &layout] {
    const auto& solved = diagnostics.pressure();
    return Fields{{nullptr, nullptr, nullptr, solved.field}, layout.strides, solved.level};
  };
  add_mean({"velocity", velocity, layout.is_2d ? std::vector{0, 2} : std::vector{0, 1, 2}},
           vector_);
  add_mean({"pressure", pressure, {other_field}}, {0});
  for (int n = 0; n < scalars.count(); ++n) {
    const Fields fields{
        {nullptr, nullptr, nullptr, scalars.field(n)}, layout.strides, -scalars.offset(n)};
    add_mean({setup.scalars[n].name, [fields] { return fields; }, {other_field}}, {0});
  }
}

template <class Real>
void Moments<Real>::add_second_moments(const Case& setup) {
  const Table* mean = variables_.front().mean;
  constexpr int dissipation = Stresses<Real>::dissipation;
  Stresses<Real> products{state_.grid, setup.viscosity};
  for (int d = 0; d < 3; ++d) {
    const int axis = state_.axes.user[d];
    if (averaged_[d] && setup.is_periodic(axis) && setup.mesh.is_uniform(axis)) {
      products.lower_edges_only |= 1 << d;
    }
  }
  const Table& stresses =
      add_moments("stresses", products, followed_by(tensor_, dissipation), nullptr);
  tables_.publish("mean_velocity", *mean, vector_, Result::centred, mean);
  tables_.publish("reynolds_stress", stresses, tensor_);
  tables_.publish("viscous_stress", stresses, tensor_, Result::viscous_stress, mean);
  tables_.publish("dissipation", stresses, {dissipation}, Result::dissipation, mean);
  tables_.publish("turbulent_dissipation", stresses, {dissipation});
  for (std::size_t n = 1; n < variables_.size(); ++n) {
    const Variable& other = variables_[n];
    const auto add = [&](const char* suffix, const auto& form, const std::vector<int>& places) {
      const std::string name = other.name + suffix;
      tables_.publish(name, add_moments(name, form, places, &other), places);
    };
    tables_.publish("mean_" + other.name, *other.mean, {0});
    add("_variance", Square{}, {0});
    if (n >= first_scalar) add("_flux", Fluxes{state_.grid.layout.is_2d}, vector_);
  }
}

template <class Real>
void Moments<Real>::add_modelled(const Case& setup, Diagnostics<Real>& diagnostics) {
  const Grid<Real>& grid = state_.grid;
  const auto add = [&](const std::string& name, const std::vector<int>& places, const auto& term) {
    tables_.publish(name, add_term(name, places, term), places);
  };
  add("mean_eddy_viscosity", {0},
      [&] { return FieldValue<Real>{diagnostics.eddy_viscosity(), grid.layout.strides, 0, 0}; });
  constexpr int dissipation = SubgridStresses<Real>::dissipation;
  const Table& stresses = add_term("subgrid_stresses", followed_by(tensor_, dissipation), [&] {
    return SubgridStresses<Real>{grid, variables_.front().fields(), diagnostics.eddy_viscosity()};
  });
  tables_.publish("subgrid_stress", stresses, tensor_);
  tables_.publish("subgrid_dissipation", stresses, {dissipation});
  for (const Variable& scalar : std::span(variables_).subspan(first_scalar)) {
    add(scalar.name + "_subgrid_flux", vector_, [&] {
      return SubgridFluxes<Real>{grid, scalar.fields().data[other_field],
                                 diagnostics.eddy_viscosity(), 1 / setup.turbulence.prandtl};
    });
  }
}

template <class Real>
AxisSum Moments<Real>::reduction(bool with_ghosts) const {
  const Layout& layout = state_.grid.layout;
  Box box = with_ghosts ? layout.with_halo() : layout.interior();
  for (int d = 0; d < 3; ++d) {
    if (averaged_[d]) box = box.with(d, 0, layout.cells[d]);
  }
  std::array<const double*, 3> own = weights_;
  if (averaged_[slab_axis]) own[slab_axis] += state_.grid.first_plane;
  return {box, averaged_, own};
}

template <class Real>
Bins Moments<Real>::bins(const AxisSum& over) const {
  const Box& cells = over.shares.box;
  return {{cells.low, bin_extent(cells.high, averaged_)},
          dense_steps(cells.extent(), averaged_),
          !averaged_[slab_axis]};
}

template <class Real>
void Moments<Real>::complete(const Table& table) const {
  const std::span all(table.sample, table.size());
  if (averaged_[slab_axis]) adder_.sum_over_ranks(all, all);
}

template <class Real>
const Table& Moments<Real>::add_linear(const std::string& name, const AxisSum& over,
                                       const std::vector<int>& places,
                                       std::initializer_list<Averages> wanted,
                                       std::function<void(const Table&)> measure) {
  Table& table = tables_.add(name, bins(over), places, wanted);
  table.measure = [this, &table, own_part = std::move(measure)] {
    own_part(table);
    complete(table);
  };
  table.update = [this, &table](Averages which, double share) {
    state_.backend->run(List{table.size()}.region(),
                        {UpdateMeans{table.sample, table.average(which), share}});
  };
  return table;
}

template <class Real>
template <class MakeTerm>
const Table& Moments<Real>::add_term(const std::string& name, const std::vector<int>& places,
                                     const MakeTerm& term) {
  const AxisSum over = reduction(false);
  adder_.expect(over, static_cast<int>(places.size()));
  return add_linear(
      name, over, places, {Averages::total, Averages::block},
      [this, over, term](const Table& table) { adder_.sum(over, term(), table.sample); });
}

// With ghosts, so that any stencil can be applied to the means.
template <class Real>
void Moments<Real>::add_mean(Variable variable, const std::vector<int>& places) {
  const AxisSum over = reduction(true);
  adder_.expect(over, 1);
  const auto measure = [this, over, variable](const Table& table) {
    const auto [data, strides, level] = variable.fields();
    for (const int c : variable.operands) {
      const std::int64_t to_upper_face =
          c != other_field && averaged_[c] ? strides(along(c, 1)) : 0;
      adder_.sum(over, FieldValue<Real>{data[c], strides, to_upper_face, level},
                 table.values(table.sample, Variable::value_of(c), 1).data());
    }
  };
  variable.mean = &add_linear("mean_" + variable.name, over, places,
                              {Averages::total, Averages::block, Averages::spectra}, measure);
  variables_.push_back(std::move(variable));
}

template <class Real>
template <class Form>
const Table& Moments<Real>::add_moments(const std::string& name, const Form& form,
                                        const std::vector<int>& places, const Variable* other) {
  const AxisSum over = reduction(false);
  adder_.expect(over, Form::count);
  Table& table =
      tables_.add(name, bins(over), places, {Averages::total, Averages::block}, averages_any_);
  const Variable& velocity = variables_.front();
  const auto means = [&velocity, other](const auto& copy_of) {
    Means all = velocity_means(*velocity.mean, copy_of(*velocity.mean));
    if (other != nullptr) all.data[other_field] = other->mean->view(copy_of(*other->mean)).data;
    return all;
  };
  const Means of_sample = means([](const Table& mean) { return mean.sample; });

  table.measure = [this, &table, &velocity, over, form, other, of_sample] {
    if (!averages_any_) return;
    auto fields = velocity.fields();
    if (other != nullptr) {
      fields.data[other_field] = other->fields().data[other_field];
      fields.level = other->fields().level;
    }
    adder_.sum(over, Fluctuation<Real, Form>{form, fields, of_sample}, table.sample);
    complete(table);
  };
  table.update = [this, &table, form, means, of_sample](Averages which, double share) {
    const Means over_time = means([&](const Table& mean) { return mean.average(which); });
    state_.backend->run(table.bins.box, {UpdateMoments<Form>{form,
                                                             of_sample,
                                                             over_time,
                                                             table.view(table.sample).read_only(),
                                                             table.view(table.average(which)),
                                                             share,
                                                             {}}});
  };
  return table;
}

template class Moments<float>;
template class Moments<double>;

}  // namespace squall

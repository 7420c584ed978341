#include "solver/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <utility>

#include "kernels/core/initial.hpp"
#include "solver/diagnostics/monitor.hpp"
#include "solver/diagnostics/output_fields.hpp"
#include "solver/errors.hpp"
#include "solver/parallel/placement.hpp"
#include "solver/physics/advection_choice.hpp"
#include "solver/statistics/averager.hpp"
#include "solver/time/failure.hpp"
#include "solver/time/stepper.hpp"

namespace squall {
namespace {

std::string bulk_correction_name(int user_axis) {
  return std::string("bulk_correction_") + axis_names[user_axis];
}

std::string bulk_acceleration_name(int user_axis) {
  return std::string("bulk_acceleration_") + axis_names[user_axis];
}

constexpr const char* pressure_solves_name = "pressure_solves";

double number_or(const StateNumbers& numbers, const std::string& name, double otherwise) {
  return numbers.contains(name) ? numbers.at(name) : otherwise;
}

Subdomain if_it_fits(const Subdomain& local, const Device& device, Ranks& ranks) {
  const Case& setup = local.setup;
  const std::size_t needed = std::ranges::max(ranks.gather(costs_of(local).bytes));
  const std::size_t sharers = device.is_gpu() ? 1 : find_placement(ranks).ranks_on_node;
  const std::size_t free = std::ranges::min(ranks.gather(device.free_memory() / sharers));
  if (needed <= free) return local;
  throw InputError(fmt::format(
      "the case needs {:.2f} GB of memory{}, but {} has {:.2f} GB free; use fewer cells, more "
      "ranks{}",
      static_cast<double>(needed) / 1e9, ranks.size() > 1 ? " on each rank" : "", device.name(),
      static_cast<double>(free) / 1e9,
      setup.precision == Precision::float64 ? " or solver.precision = \"single\"" : ""));
}

template <class Real>
class Solver final : public Simulation {
 public:
  Solver(Case setup, Device& device, Ranks& ranks)
      : setup_(std::move(setup)),
        state_(if_it_fits({setup_, ranks, device}, device, ranks), device, ranks),
        eddy_viscosity_(setup_, state_),
        scalars_(setup_, state_, eddy_viscosity_.viscosity()),
        stepper_(setup_, state_, eddy_viscosity_, scalars_),
        diagnostics_(setup_, state_, eddy_viscosity_, scalars_, clock()),
        advection_(setup_, scalars_, diagnostics_),
        monitor_(setup_, state_, scalars_, diagnostics_),
        arrays_(setup_, state_, diagnostics_) {
    if (setup_.statistics) averager_.emplace(setup_, state_, scalars_, diagnostics_, *this);
  }

  void start() override {
    const Initial& initial = setup_.initial;
    const Grid<Real>& grid = state_.grid;
    for (int c = 0; c < 3; ++c) {
      if (!grid.spans(c)) continue;
      state_.backend->for_each(
          grid.layout.interior().with(c, 0, grid.cells(c) + (grid.axis[c].open[1] ? 1 : 0)),
          SetInitialField<Real>{grid, state_.given.initial[c], initial.noise, initial.seed,
                                state_.axes.user, c, state_.velocity[c]});
    }
    for (int n = 0; n < scalars_.count(); ++n) scalars_.set_initial(n);
    start_at(initial.time.value_or(0), false);
  }

  void start_from(double time, const ArrayLoader& load, std::span<const std::string> held,
                  const StateNumbers& earlier) override {
    if (state_.motion) state_.motion->load(earlier);
    std::vector<ArrayInfo> loaded = arrays(Quantity::face_velocity);
    for (int n = 0; n < scalars_.count(); ++n) {
      if (std::ranges::count(held, setup_.scalars[n].name) > 0) {
        loaded.push_back(named_arrays()[n]);
      } else {
        scalars_.set_initial(n);
      }
    }
    arrays_.load(loaded, load);
    start_at(time, true);
  }

  void resume(const StateNumbers& numbers, const ArrayLoader& load) override {
    if (averager_) averager_->resume(numbers, load);
    // A scalar comes from its deviation, unless that is missing or from another offset.
    std::vector<ArrayInfo> state = arrays_.of_state();
    bool buoyancy_has_shifted = false;
    for (int n = 0; n < scalars_.count(); ++n) {
      const Scalar& scalar = setup_.scalars[n];
      const bool is_shifted = number_or(numbers, offset_name(scalar.name), 0) != scalars_.offset(n);
      const bool has_deviation = !is_shifted && scalars_.offset(n) != 0;
      const std::string unused = has_deviation ? scalar.name : deviation_name(scalar.name);
      std::erase_if(state, [&](const ArrayInfo& array) { return array.name == unused; });
      buoyancy_has_shifted = buoyancy_has_shifted || (is_shifted && scalar.buoyancy_size() > 0);
    }
    const bool is_uncut = state_.bodies.any() && !has_cut_cells(numbers);
    if (is_uncut)
      std::erase_if(state,
                    [](const ArrayInfo& array) { return array.name == carried_pressure_name; });
    arrays_.load(state, load);
    Control control;
    control.clock.step = static_cast<std::int64_t>(numbers.at("step"));
    control.clock.start = control.clock.time = numbers.at("time");
    control.clock.dt = numbers.at("dt");
    control.clock.limit = numbers.at("dt_limit");
    control.clock.usual_dt = number_or(numbers, "usual_dt", control.clock.dt);
    control.clock.earliest = number_or(numbers, "last_switch", control.clock.time);
    if (state_.plan.drag_rate > 0) {
      control.clock.drag_limit = number_or(numbers, "drag_limit", state_.plan.first_drag_limit());
      control.rates.drag_lag = ArgMax::of(magnitude_bits(number_or(numbers, "drag_lag", 0)), 0);
    }
    advection_.load(numbers);
    stepper_.use_schemes(advection_.in_force());
    // The rate is in units of its own schemes' limit, which may have been a wider one.
    const double rate =
        numbers.at("stability_rate") *
        std::max(1.0, per_crossing() / number_or(numbers, "rate_per_crossing", per_crossing()));
    control.rates.flow[0] = ArgMax::of(magnitude_bits(rate), 0);
    if (scalars_.count() > 0) {
      control.rates.scalar[0] = ArgMax::of(magnitude_bits(numbers.at("buoyancy_rate")), 0);
      control.rates.stratification = ArgMax::of(
          magnitude_bits(number_or(numbers, "stratification", numbers.at("buoyancy_rate") / 4)), 0);
    }
    for (int axis = 0; axis < setup_.mesh.dimensions; ++axis) {
      control.bulk_correction[state_.axes.internal[axis]] = numbers.at(bulk_correction_name(axis));
      control.bulk_acceleration[state_.axes.internal[axis]] =
          number_or(numbers, bulk_acceleration_name(axis), 0);
    }
    control.pressure_solves = static_cast<int>(number_or(numbers, pressure_solves_name, 0));
    if (state_.motion) state_.motion->load(numbers);
    stepper_.resume(control, number_or(numbers, "drive_window", control.clock.time));
    stepper_.look_for_obstacle();
    if (is_uncut) stepper_.adopt_uncut_state();
    if (is_uncut || (buoyancy_has_shifted && carries_pressure())) find_first_pressure();
  }

  [[nodiscard]] StateNumbers state_numbers() const override {
    const Control& control = stepper_.control();
    StateNumbers numbers{{"step", static_cast<double>(step())},
                         {"time", time()},
                         {"dt", dt()},
                         {"dt_limit", std::min(clock().limit, std::numeric_limits<double>::max())},
                         {"usual_dt", clock().usual_dt},
                         {"last_switch", clock().earliest},
                         {"drive_window", stepper_.window_from()},
                         {"rate_per_crossing", per_crossing()},
                         {"stability_rate", control.rates.of_flow().value()}};
    for (int axis = 0; axis < setup_.mesh.dimensions; ++axis) {
      numbers[bulk_correction_name(axis)] = control.bulk_correction[state_.axes.internal[axis]];
      if (!state_.bodies.any()) continue;
      numbers[bulk_acceleration_name(axis)] = control.bulk_acceleration[state_.axes.internal[axis]];
      numbers[pressure_solves_name] = control.pressure_solves;
    }
    for (int n = 0; n < scalars_.count(); ++n) {
      numbers["buoyancy_rate"] = StepRates::highest(control.rates.scalar).value();
      numbers["stratification"] = control.rates.stratification.value();
      numbers[offset_name(setup_.scalars[n].name)] = scalars_.offset(n);
    }
    if (state_.plan.drag_rate > 0) {
      numbers["drag_limit"] = clock().drag_limit;
      numbers["drag_lag"] = control.rates.drag_lag.value();
    }
    if (state_.motion) state_.motion->save(numbers);
    advection_.save(numbers);
    if (averager_) averager_->save(numbers);
    return numbers;
  }

  bool advance(std::int64_t last_step, double until, double last_sample) override {
    if (averager_ && last_sample == time() && stepper_.is_at_switch() && step() < last_step) {
      Averager<Real>& averager = *averager_;
      forget();
      stepper_.pass_switch();
      averager.retake_sample();
    }
    bool needs_sample = false;
    while (!needs_sample && !stepper_.obstacle() && step() < last_step && time() < until) {
      const std::int64_t review = advection_.next_review(step());
      forget();
      needs_sample = stepper_.advance(std::min(review, last_step), until, last_sample);
      throw_if_diverged(setup_, state_.grid.label_shift, stepper_.control().failure, clock());
      if (step() == review && advection_.review(review)) {
        forget();
        stepper_.change_schemes(advection_.in_force());
      }
    }
    return needs_sample;
  }

  [[nodiscard]] std::optional<std::string> obstacle() const override { return stepper_.obstacle(); }
  [[nodiscard]] std::int64_t step() const override { return clock().step; }
  [[nodiscard]] double time() const override { return clock().time; }
  [[nodiscard]] double dt() const override { return clock().dt; }
  [[nodiscard]] const AdvectionSwitches& switches() const override { return advection_.switches(); }
  [[nodiscard]] int stages() const override { return state_.scheme->stage_count(); }

  std::vector<double> monitor() override {
    if (row_.empty()) row_ = monitor_.row(stepper_.control());
    return row_;
  }

  // Round-off in a field acts on its rate as a change from one step to the next would, or across
  // the stiffest cell if implicit steps are longer than that allows. The pressure solve adds its
  // own.
  std::vector<FieldChange> changes() override {
    const double dt = std::min(clock().usual_dt, state_.plan.any() ? state_.plan.first_dt : never);
    const double noise = 16 * std::numeric_limits<Real>::epsilon();
    const double speed = std::sqrt(2 * diagnostics_.flow().energy / state_.bodies.fluid_volume);
    const PressureSums flow = diagnostics_.acceleration();
    std::vector<FieldChange> all{
        {flow.max_change, speed, noise * (speed / dt + 64 * flow.max_tendency)}};
    for (int n = 0; n < scalars_.count(); ++n) {
      const ScalarSums values = diagnostics_.reduce(
          ScalarReduction<Real>{state_.grid, state_.bodies.capacities, scalars_.field(n)});
      all.push_back({diagnostics_.largest_scalar_change(n), values.highest + values.lowest_negated,
                     noise * values.worst.value() / dt});
    }
    return all;
  }

  [[nodiscard]] std::vector<ArrayInfo> arrays(Quantity quantity) const override {
    return arrays_.of(quantity);
  }
  [[nodiscard]] std::vector<ArrayInfo> named_arrays() const override { return arrays_.named(); }
  [[nodiscard]] std::vector<ArrayInfo> state_arrays() const override {
    std::vector<ArrayInfo> arrays = arrays_.of_state();
    if (averager_) std::ranges::copy(averager_->state_arrays(), std::back_inserter(arrays));
    return arrays;
  }
  void read(const ArrayInfo& array, Precision precision, std::span<std::byte> data,
            std::size_t first) override {
    if (averager_ && averager_->read_state(array, data, first)) return;
    arrays_.read(array, precision, data, first);
  }

  SurfaceValues surface_values() override {
    const std::vector<FacetArray> own = diagnostics_.surfaces(true).arrays();
    SurfaceValues values = gather_surfaces(own, diagnostics_.free_stream_pressure(), state_.device,
                                           state_.communicator.ranks());
    if (state_.motion) values.displacements = state_.motion->displacements();
    return values;
  }

  [[nodiscard]] Statistics* statistics() override { return averager_ ? &*averager_ : nullptr; }

  [[nodiscard]] std::size_t bytes_allocated() const override { return state_.storage.bytes(); }

 private:
  [[nodiscard]] const Clock& clock() const { return stepper_.control().clock; }

  [[nodiscard]] double per_crossing() const {
    return state_.given.equation.cfl_coefficients.per_crossing;
  }

  void forget() {
    diagnostics_.forget();
    row_.clear();
  }

  void start_at(double time, bool holds_fluxes) {
    stepper_.set_clock(time);
    if (state_.cut_faces) state_.cut_faces->admit(holds_fluxes);
    advection_.review(0);
    forget();
    stepper_.use_schemes(advection_.in_force());
    stepper_.start();
    throw_if_bad_start(setup_, state_.grid.label_shift, stepper_.control().failure);
    stepper_.look_for_obstacle();
    if (const auto& obstacle = stepper_.obstacle())
      throw InputError(*obstacle + " at the start; leave two cells between them");
    // The faces at a free body need its acceleration, which comes with the pressure.
    for (int n = 0; n < (setup_.has_free_body() ? 3 : 1) && carries_pressure(); ++n)
      find_first_pressure();
  }

  [[nodiscard]] bool carries_pressure() const {
    return state_.needs.carries_pressure || state_.bodies.any();
  }

  void find_first_pressure() {
    const auto [pressure, bulk_acceleration] = diagnostics_.first_pressure();
    stepper_.carry(pressure, bulk_acceleration);
    forget();
  }

  Case setup_;
  State<Real> state_;
  EddyViscosity<Real> eddy_viscosity_;
  Scalars<Real> scalars_;
  Stepper<Real> stepper_;
  Diagnostics<Real> diagnostics_;
  AdvectionChoice<Real> advection_;
  Monitor<Real> monitor_;
  OutputFields<Real> arrays_;
  std::optional<Averager<Real>> averager_;
  std::vector<double> row_;  // of the present state, or empty
};

}  // namespace

bool has_cut_cells(const StateNumbers& numbers) { return numbers.contains(pressure_solves_name); }

double fastest(std::span<const FieldChange> changes) {
  double rate = 0;
  for (const FieldChange& change : changes) rate = larger(rate, change.rate);
  return rate;
}

std::unique_ptr<Simulation> make_simulation(const Case& setup, Device& device, Ranks& ranks) {
  if (setup.precision == Precision::float32) {
    return std::make_unique<Solver<float>>(setup, device, ranks);
  }
  return std::make_unique<Solver<double>>(setup, device, ranks);
}

}  // namespace squall

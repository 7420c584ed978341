// A flow in progress on one device, as the rest of the program sees it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/device.hpp"
#include "solver/case/case.hpp"
#include "solver/diagnostics/surface_values.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

// An array that can be read from a simulation. In memory it is [z][y][x][component], dense.
struct ArrayInfo {
  std::string name;
  int components = 1;
  std::array<int, 3> shape{};  // of the whole array, as x, y, z
  // The block of it that this rank holds.
  std::array<int, 3> offset{};
  std::array<int, 3> count{};
  bool is_always_double = false;  // whatever the precision of the case or the file

  [[nodiscard]] Precision precision_or(Precision usual) const {
    return is_always_double ? Precision::float64 : usual;
  }
  [[nodiscard]] std::size_t values() const {
    return std::size_t{1} * count[0] * count[1] * count[2] * components;
  }
};

// With the state arrays, all that a run needs to go on bit for bit, on any device. It includes
// "step" and "time".
using StateNumbers = std::map<std::string, double>;

// Fills `data` with this rank's block of an array, in the precision of the case.
using ArrayLoader = std::function<void(const ArrayInfo& array, std::span<std::byte> data)>;

// The name of the number in StateNumbers that holds a scalar's offset_of().
inline std::string offset_name(const std::string& scalar) { return "offset." + scalar; }

// Whether a stored state with bodies has them as cut cells. Any other is fitted to those when it is
// resumed.
bool has_cut_cells(const StateNumbers& numbers);

// How fast a field is changing.
struct FieldChange {
  double rate = 0;       // the largest, per unit time
  double scale = 0;      // the r.m.s. speed, or a scalar's range
  double round_off = 0;  // of the rate
};

// The largest rate, or NaN if any is.
double fastest(std::span<const FieldChange> changes);

// The steps since which automatic advection has not been central.
struct AdvectionSwitches {
  std::optional<std::int64_t> upwind_since;
  std::vector<std::optional<std::int64_t>> bounded_since;  // by scalar

  bool operator==(const AdvectionSwitches&) const = default;
};

class Statistics;

// With several ranks, each holds a slab and all make the same calls in the same order; each gets
// the same numbers, and the same InputError or Diverged.
class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  // One of the next three comes first. The two starts make the velocity divergence-free, and throw
  // InputError if the initial, wall or forcing values are not finite.

  // Starts from Case::initial.
  virtual void start() = 0;
  // Starts from a velocity of the caller's: it asks for the arrays of Quantity::face_velocity.
  // Then it asks for each scalar that `held` names; the others start from their expressions. A free
  // body goes on from where it is in `earlier`, the state_numbers() of another run, if it is there.
  virtual void start_from(double time, const ArrayLoader& load, std::span<const std::string> held,
                          const StateNumbers& earlier) = 0;
  // Goes on from what state_numbers() and state_arrays() gave. Throws InputError if the case's
  // statistics can neither go on from there nor begin later.
  virtual void resume(const StateNumbers& numbers, const ArrayLoader& load) = 0;

  // Steps until step() is `last_step` or time() is exactly `until`, which may be infinite. The
  // last few steps before `until` are evened out; `last_step` has no effect on the solution.
  // Throws Diverged, after which step() and time() tell when.
  void advance(std::int64_t last_step, double until) { advance(last_step, until, never); }
  // Also halts early, and returns true, once prescribed values have changed so much since the
  // time `last_sample` that an average needs another. That has no effect on the solution either.
  virtual bool advance(std::int64_t last_step, double until, double last_sample) = 0;

  // What a moving body has run into, such as "body ball has reached z_min". Contact is not
  // modelled, so advance() then takes no more steps.
  [[nodiscard]] virtual std::optional<std::string> obstacle() const = 0;

  [[nodiscard]] virtual std::int64_t step() const = 0;
  [[nodiscard]] virtual double time() const = 0;
  // The last step's size; before the first step, what stability allows.
  [[nodiscard]] virtual double dt() const = 0;

  [[nodiscard]] virtual const AdvectionSwitches& switches() const = 0;
  // Of the Runge-Kutta scheme, which follows those switches.
  [[nodiscard]] virtual int stages() const = 0;

  // None of the rest alters the solution.

  // The values of monitor_columns(). Throws Diverged unless the whole state is finite.
  virtual std::vector<double> monitor() = 0;
  // The change of the velocity, and then of each scalar. This costs about half a step.
  virtual std::vector<FieldChange> changes() = 0;

  // One array named after the quantity, at cell centres, with 3 components for a vector (in 2D
  // too). face_velocity is one array for each axis, face_velocity_x and so on, which is one longer
  // than the mesh along that axis.
  [[nodiscard]] virtual std::vector<ArrayInfo> arrays(Quantity quantity) const = 0;
  // The scalars, each by its name at cell centres, and then `solid` (1 or 0) if there are
  // bodies.
  [[nodiscard]] virtual std::vector<ArrayInfo> named_arrays() const = 0;
  // unprojected_velocity_x and so on, on each cell's lower face, then potential and the scalars,
  // each followed by NAME.deviation if its offset is not 0.
  // Each has the mesh's shape, but a velocity is one longer along its axis if that ends in an
  // inflow or outflow. The velocity is unprojected_velocity - grad potential + number
  // "bulk_correction_x". Last come those of the statistics, once these have begun.
  [[nodiscard]] virtual std::vector<ArrayInfo> state_arrays() const = 0;
  [[nodiscard]] virtual StateNumbers state_numbers() const = 0;
  // Copies values [first, first + data.size() / size_of(precision)) of this rank's block to the
  // host, and waits. Reading one array piece by piece costs no more than reading it whole.
  // Only the first piece involves the other ranks. The block of an array at the cell centres may be
  // narrowed to any box within it.
  virtual void read(const ArrayInfo& array, Precision precision, std::span<std::byte> data,
                    std::size_t first = 0) = 0;

  // Of a case with bodies.
  virtual SurfaceValues surface_values() = 0;

  // Null if the case has none.
  [[nodiscard]] virtual Statistics* statistics() = 0;

  [[nodiscard]] virtual std::size_t bytes_allocated() const = 0;
};

// The device and the ranks must outlive the simulation. Throws InputError, before allocating, if
// the case does not fit in the device's memory or has too few planes for the ranks.
std::unique_ptr<Simulation> make_simulation(const Case& setup, Device& device,
                                            Ranks& ranks = alone());

// The bytes that a case will take on each rank, found quickly at any size and with no device.
std::size_t memory_needed(const Case& setup, bool on_gpu, int ranks = 1);
// The step at the start, from a sample of the initial, wall and forcing values; infinite if nothing
// limits it. Throws InputError if a sampled value is not finite.
struct StepEstimate {
  double stable;
  double accurate;  // and stable too
};
StepEstimate estimate_step(const Case& setup);

}  // namespace squall

// A simulation under test, and the checks of its errors against exact solutions.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "app/validation/field.hpp"
#include "app/validation/unit_box.hpp"

namespace squall {

// The environment's SQUALL_DEVICE names the device under test: cpu, the default, or gpu.
bool testing_gpu();
std::unique_ptr<Device> open_test_device();

using Point = std::array<double, 3>;

// From the text of a case file, with settings as for --set. It needs no [time].
Case case_of(const std::string& text, const std::vector<std::string>& settings = {});

// A started simulation on the device under test.
class Trial {
 public:
  explicit Trial(Case setup, std::unique_ptr<Device> device = open_test_device());
  explicit Trial(const UnitBox& box) : Trial(box.to_case()) {}
  // Goes on from the state of another.
  Trial(Case setup, Simulation& earlier);

  Simulation* operator->() { return simulation_.get(); }
  Simulation& operator*() { return *simulation_; }
  [[nodiscard]] const Mesh& mesh() const { return setup_.mesh; }

  Trial& to_time(double time);
  Trial& to_step(std::int64_t step);
  // Until nothing changes faster than `rate`. Throws if that takes 20,000 steps.
  Trial& to_steady(double rate);

  double monitor(const std::string& column);
  std::vector<Field> fields(Quantity quantity) { return read_fields(*simulation_, quantity); }
  Field scalar(int n = 0) { return read_field(*simulation_, simulation_->named_arrays().at(n)); }
  // Where values[n] lies.
  [[nodiscard]] Point position(const Field& field, std::size_t n) const;
  // The root mean square error of a field of one component, over the points where `exact` is
  // finite.
  [[nodiscard]] double mean_error(const Field& field,
                                  const std::function<double(Point)>& exact) const;
  // The largest error in one component of a quantity at the cell centres.
  double error(Quantity quantity, int component, const std::function<double(Point)>& exact);

 private:
  Case setup_;
  std::unique_ptr<Device> device_ = open_test_device();
  std::unique_ptr<Simulation> simulation_ = make_simulation(setup_, *device_);
};

// The largest difference between two velocities on the faces.
double velocity_difference(Trial& a, Trial& b);

// Prints and checks the order of an error, from `resolution` to `refinement` times that. A large
// error can fall at the right rate too, so the finer result must also be right to 1% of
// `amplitude`, the size of the exact solution.
void expect_order(double least, const std::string& name, double amplitude, int resolution,
                  const std::function<double(int)>& error, int refinement = 2);

// Every way to give the axes their boundaries, with the same cell counts and spacing.
std::vector<std::vector<BoxAxis>> every_boundary(const std::vector<BoxAxis>& axes,
                                                 const std::vector<Boundaries>& choices);

}  // namespace squall

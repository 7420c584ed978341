#include "tests/support/trial.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "io/case/case_file.hpp"
#include "solver/diagnostics/monitor_columns.hpp"

namespace squall {

bool testing_gpu() {
  const char* setting = std::getenv("SQUALL_DEVICE");
  const std::string name = setting == nullptr ? "cpu" : setting;
  if (name != "cpu" && name != "gpu") throw std::runtime_error("SQUALL_DEVICE must be cpu or gpu");
  return name == "gpu";
}

std::unique_ptr<Device> open_test_device() { return testing_gpu() ? open_gpu(0) : open_cpu(); }

Case case_of(const std::string& text, const std::vector<std::string>& settings) {
  return parse_case("time.end = 1\n" + text, "test", settings).setup;
}

Trial::Trial(Case setup, std::unique_ptr<Device> device)
    : setup_(std::move(setup)), device_(std::move(device)) {
  simulation_->start();
}

Trial::Trial(Case setup, Simulation& earlier) : setup_(std::move(setup)) {
  simulation_->resume(earlier.state_numbers(),
                      [&](const ArrayInfo& array, std::span<std::byte> data) {
                        earlier.read(array, array.precision_or(setup_.precision), data);
                      });
}

Trial& Trial::to_time(double time) {
  simulation_->advance(std::numeric_limits<std::int64_t>::max(), time);
  return *this;
}

Trial& Trial::to_step(std::int64_t step) {
  simulation_->advance(step, std::numeric_limits<double>::infinity());
  return *this;
}

Trial& Trial::to_steady(double rate) {
  do {
    if (simulation_->step() > 20'000) throw std::runtime_error("the flow does not settle");
    to_step(simulation_->step() + 25);
  } while (!(fastest(simulation_->changes()) < rate));
  return *this;
}

Point Trial::position(const Field& field, std::size_t n) const {
  const std::array index = field.index(n);
  Point point{};
  for (int axis = 0; axis < 3; ++axis) {
    const double* face = &mesh().faces[axis][index[axis]];
    point[axis] = field.info.shape[axis] > mesh().cells(axis) ? *face : (*face + face[1]) / 2;
  }
  return point;
}

double Trial::mean_error(const Field& field, const std::function<double(Point)>& exact) const {
  double squares = 0;
  double count = 0;
  for (std::size_t n = 0; n < field.values.size(); ++n) {
    const double expected = exact(position(field, n));
    if (!std::isfinite(expected)) continue;
    squares += std::pow(field.values[n] - expected, 2);
    ++count;
  }
  return std::sqrt(squares / count);
}

double Trial::monitor(const std::string& column) {
  const std::vector<MonitorColumn> columns = monitor_columns(setup_);
  for (std::size_t n = 0; n < columns.size(); ++n) {
    if (columns[n].name == column) return simulation_->monitor().at(n);
  }
  throw std::runtime_error("no monitor column " + column);
}

double Trial::error(Quantity quantity, int component, const std::function<double(Point)>& exact) {
  const Field field = fields(quantity).front();
  double largest = 0;
  for (std::size_t n = component; n < field.values.size(); n += field.info.components) {
    largest = larger(largest, std::abs(field.values[n] - exact(position(field, n))));
  }
  return largest;
}

double velocity_difference(Trial& a, Trial& b) {
  const std::vector<Field> first = a.fields(Quantity::face_velocity);
  const std::vector<Field> second = b.fields(Quantity::face_velocity);
  double largest = 0;
  for (std::size_t axis = 0; axis < first.size(); ++axis) {
    largest = larger(largest, largest_difference(first[axis], second[axis]));
  }
  return largest;
}

void expect_order(double least, const std::string& name, double amplitude, int resolution,
                  const std::function<double(int)>& error, int refinement) {
  const double coarse = std::abs(error(resolution));
  const double fine = std::abs(error(refinement * resolution));
  const double order = std::log(coarse / fine) / std::log(refinement);
  fmt::print("{:<24} error {:.2e}, order {:.2f}\n", name, fine, order);
  EXPECT_GE(order, least) << name;
  EXPECT_LE(fine, 0.01 * amplitude) << name;
}

std::vector<std::vector<BoxAxis>> every_boundary(const std::vector<BoxAxis>& axes,
                                                 const std::vector<Boundaries>& choices) {
  std::vector<std::vector<BoxAxis>> result{axes};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    for (std::vector<BoxAxis>& variant : std::exchange(result, {})) {
      for (const Boundaries ends : choices) {
        variant[axis].boundaries = ends;
        result.push_back(variant);
      }
    }
  }
  return result;
}

}  // namespace squall

#include "tests/support/measures.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace squall {

double relative_divergence(Trial& trial) {
  const std::vector<Field> velocity = trial.fields(Quantity::face_velocity);
  const Mesh& mesh = trial.mesh();
  const Field cells = trial.fields(Quantity::divergence).front();
  const double speed = largest_magnitude(velocity);
  double largest = 0;
  for (std::size_t n = 0; n < cells.values.size(); ++n) {
    const std::array index = cells.index(n);
    double divergence = 0;
    double scale = 0;
    for (int axis = 0; axis < mesh.dimensions; ++axis) {
      const auto& [info, values] = velocity[axis];
      const std::array stride{1, info.shape[0], info.shape[0] * info.shape[1]};
      const int lower = index[0] + index[1] * stride[1] + index[2] * stride[2];
      const double width = mesh.faces[axis][index[axis] + 1] - mesh.faces[axis][index[axis]];
      divergence += (values[lower + stride[axis]] - values[lower]) / width;
      scale += 2 * speed / width;
    }
    largest = larger(largest, larger(std::abs(divergence), std::abs(cells.values[n])) / scale);
  }
  return largest;
}

double kinetic_energy(Trial& trial) {
  long double sum = 0;
  for (const Field& field : trial.fields(Quantity::face_velocity)) {
    for (std::size_t n = 0; n < field.values.size(); ++n) {
      double volume = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double>& faces = trial.mesh().faces[axis];
        const int i = field.index(n)[axis];
        const int cells = trial.mesh().cells(axis);
        volume *= field.info.shape[axis] > cells
                      ? (faces[std::min(i + 1, cells)] - faces[std::max(i - 1, 0)]) / 2
                      : faces[i + 1] - faces[i];
      }
      sum += volume * field.values[n] * field.values[n] / 2;
    }
  }
  return static_cast<double>(sum);
}

double difference_when_turned(const Field& first, const Field& turned, std::array<int, 3> axes) {
  const int components = first.info.components;
  const std::array<int, 3>& shape = turned.info.shape;
  const std::array stride{components, components * shape[0], components * shape[0] * shape[1]};
  double largest = 0;
  for (std::size_t n = 0; n < first.values.size(); ++n) {
    int place = components == 3 ? axes[n % 3] : 0;
    for (int d = 0; d < 3; ++d) place += first.index(n)[d] * stride[axes[d]];
    largest = larger(largest, std::abs(turned.values.at(place) - first.values[n]));
  }
  return largest;
}

void expect_identical(Trial& a, Trial& b) {
  EXPECT_EQ(a->state_numbers(), b->state_numbers());
  EXPECT_EQ(a->monitor(), b->monitor());
  EXPECT_EQ(velocity_difference(a, b), 0);
  EXPECT_EQ(largest_difference(a.fields(Quantity::pressure)[0], b.fields(Quantity::pressure)[0]),
            0);
  for (const ArrayInfo& array : a->named_arrays()) {
    EXPECT_EQ(largest_difference(read_field(*a, array), read_field(*b, array)), 0) << array.name;
  }
}

}  // namespace squall

#include "io/output/slices.hpp"

#include <algorithm>
#include <iterator>

namespace squall {

namespace {

// Of the named arrays, the case chooses among its scalars; any other goes into every file.
std::vector<ArrayInfo> whole_arrays(const Case& setup, const Output& output,
                                    const Simulation& simulation) {
  std::vector<ArrayInfo> arrays;
  if (output.fields.empty() && output.scalars.empty()) return arrays;
  for (const Quantity field : output.fields) {
    std::ranges::copy(simulation.arrays(field), std::back_inserter(arrays));
  }
  for (const ArrayInfo& array : simulation.named_arrays()) {
    const bool is_scalar = std::ranges::count(setup.scalars, array.name, &Scalar::name) > 0;
    if (!is_scalar || std::ranges::count(output.scalars, array.name) > 0) arrays.push_back(array);
  }
  return arrays;
}

}  // namespace

Mesh slice_mesh(const Mesh& mesh, const Slice& slice) {
  Mesh cut = mesh;
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto cell = slice.cell[axis]) {
      cut.faces[axis] = {mesh.faces[axis][*cell], mesh.faces[axis][*cell + 1]};
    }
  }
  return cut;
}

std::vector<ArrayInfo> slice_arrays(const Case& setup, const Slice& slice,
                                    const Simulation& simulation) {
  std::vector<ArrayInfo> arrays = whole_arrays(setup, slice.output, simulation);
  for (ArrayInfo& array : arrays) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto cell = slice.cell[axis];
      if (!cell) continue;
      const int local = *cell - array.offset[axis];
      array.count[axis] = local >= 0 && local < array.count[axis] ? 1 : 0;
      array.shape[axis] = 1;
      array.offset[axis] = 0;
    }
    if (array.values() == 0) array.count = {};
  }
  return arrays;
}

ArrayInfo source_of(ArrayInfo array, const Slice& slice) {
  for (int axis = 0; axis < 3; ++axis) array.offset[axis] += slice.cell[axis].value_or(0);
  return array;
}

}  // namespace squall

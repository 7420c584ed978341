// [slice.NAME]: a plane or a line of cells, as a series of its own.
#include <algorithm>

#include "io/case/sections/sections.hpp"
#include "solver/geometry/measures.hpp"

namespace squall::input {
namespace {

// On a face, or within round-off of it, that is the upper of the two cells.
int cell_holding(double coordinate, const std::vector<double>& faces) {
  const double slack = 1e-12 * (faces.back() - faces.front());
  return cell_at(faces, coordinate + slack);
}

}  // namespace

void read_slices(Setting& section, CaseReader& reader) {
  for (Setting* table : reader.named_parts(section, false)) {
    table->allow_only({"x", "y", "z", "interval", "start", "fields", "precision", "compression"});
    reader.refuse_in_2d(*table, {"z"});
    Slice slice{table->name, {}, read_series(*table, reader)};
    for (int axis = 0; axis < reader.dimensions(); ++axis) {
      const Setting* at = table->find(axis_names[axis]);
      if (at == nullptr) continue;
      slice.cell[axis] = cell_holding(within_domain(reader.number(*at), axis, *at, reader),
                                      reader.setup().mesh.faces[axis]);
    }
    if (slice.cell == decltype(slice.cell){}) table->fail("say where it cuts, such as y = 0.5");
    if (std::ranges::count(slice.output.fields, Quantity::face_velocity) > 0) {
      table->find("fields")->fail("a slice is of cell centres, so it cannot hold face_velocity");
    }
    reader.setup().slices.push_back(std::move(slice));
  }
}

}  // namespace squall::input

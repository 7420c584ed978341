#include <fmt/format.h>

#include <algorithm>

#include "io/report/chart.hpp"
#include "io/report/frame.hpp"
#include "io/report/pages.hpp"
#include "solver/geometry/measures.hpp"

namespace squall::report {
namespace {

Axis axis_of(const Mesh& mesh, int axis) {
  return {axis_names[axis], mesh.faces[axis].front(), mesh.faces[axis].back()};
}

std::size_t stride_for(const Mesh& mesh, int axis, double most) {
  return static_cast<std::size_t>((mesh.cells(axis) - 1) / most) + 1;
}

Html grid_lines(const Mesh& mesh, int across, int up) {
  constexpr double pixels_per_line = 4;
  const Frame frame = frame_of_space(axis_of(mesh, across), axis_of(mesh, up));
  // One stride for both, so that the cells keep their shape.
  const std::size_t stride = std::max(stride_for(mesh, across, frame.width / pixels_per_line),
                                      stride_for(mesh, up, frame.height / pixels_per_line));
  std::string lines;
  for (std::size_t n = 0; n < mesh.faces[across].size(); n += stride) {
    lines += fmt::format("M{:.2f} 0v{:.1f}", frame.x(mesh.faces[across][n]), frame.height);
  }
  for (std::size_t n = 0; n < mesh.faces[up].size(); n += stride) {
    lines += fmt::format("M0 {:.2f}h{:.1f}", frame.y(mesh.faces[up][n]), frame.width);
  }
  return figure(fmt::format("Cells in {} and {}", axis_names[across], axis_names[up]),
                frame.around(stroke(lines, "#1f63b5", 0.5)),
                scale_note(frame) + (stride > 1 ? fmt::format("One line in {}.", stride) : ""));
}

Html width_chart(const Mesh& mesh, int axis, const std::vector<double>& widths) {
  const std::vector<double> centres = mesh.centres(axis);
  Series curve;
  curve.has_points = widths.size() <= 128;
  for (std::size_t n = 0; n < widths.size(); n += stride_for(mesh, axis, 2048)) {
    curve.x.push_back(centres[n]);
    curve.y.push_back(widths[n]);
  }
  return figure(std::string("Cell width along ") + axis_names[axis],
                chart(axis_of(mesh, axis), {&curve, 1}));
}

}  // namespace

Html mesh_section(const Mesh& mesh) {
  Html figures = grid_lines(mesh, 0, 1);
  if (mesh.dimensions == 3) figures += grid_lines(mesh, 2, 1);
  std::vector<Row> rows;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    const std::vector<double>& faces = mesh.faces[axis];
    std::vector<double> widths(mesh.cells(axis));
    for (int i = 0; i < mesh.cells(axis); ++i) widths[i] = cell_width(mesh, axis, i);
    const auto [narrowest, widest] = std::ranges::minmax(widths);
    rows.push_back({axis_names[axis], std::to_string(widths.size()), fmt::to_string(faces.front()),
                    fmt::to_string(faces.back()), fmt::to_string(narrowest),
                    fmt::to_string(widest)});
    if (!mesh.is_uniform(axis)) figures += width_chart(mesh, axis, widths);
  }
  return section("Mesh", table({"axis", "cells", "from", "to", "narrowest", "widest"}, rows, 0) +
                             gallery(figures));
}

}  // namespace squall::report

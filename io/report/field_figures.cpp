#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/folder/files.hpp"
#include "io/hdf5/field_file.hpp"
#include "io/report/pages.hpp"
#include "io/report/picture.hpp"

namespace squall::report {
namespace {

// A plane across x has a value in every row of the file, so reading it passes over the whole file.
constexpr std::int64_t most_cells_to_cut_across_x = std::int64_t{1} << 24;

struct Snapshot {
  explicit Snapshot(const std::filesystem::path& path) : file(path, Hdf5File::Mode::read) {
    read_kind(file);
    mesh = read_provenance(file).mesh;
    moment = read_moment(file);
    for (const StoredArray& array : file.arrays()) {
      if (!lies_on(array.info, mesh)) continue;
      if (array.info.name == "solid") {
        solid = array.info;
      } else {
        arrays.insert(array.info.name == "velocity" ? arrays.begin() : arrays.end(), array.info);
      }
    }
  }

  [[nodiscard]] Plane cut(const ArrayInfo& array, int normal) const {
    return read_plane(file, array, mesh, normal);
  }
  [[nodiscard]] std::vector<double> mask(const ArrayInfo& array, int normal) const {
    if (!solid || solid->shape != array.shape) return {};
    return cut(*solid, normal).components.front();
  }
  [[nodiscard]] std::string where(const Plane& plane, int normal) const {
    if (mesh.dimensions == 2) return "";
    return fmt::format(" at {} = {:.4g}", axis_names[normal], plane.position);
  }

  Hdf5File file;
  Mesh mesh;
  Moment moment;
  std::vector<ArrayInfo> arrays;
  std::optional<ArrayInfo> solid;
};

struct Layer {
  std::string name;
  std::vector<double> values;
};

// What there is to see of an array: for a vector, the magnitude and then the components.
std::vector<Layer> layers_of(const std::string& name, const Plane& plane, int dimensions) {
  const auto& components = plane.components;
  if (components.size() == 1) return {{name, components.front()}};
  Layer magnitude{name + " magnitude", std::vector<double>(components.front().size())};
  std::vector<Layer> layers;
  for (std::size_t c = 0; c < components.size(); ++c) {
    const auto is_zero = [](double value) { return value == 0; };
    if (dimensions == 2 && std::ranges::all_of(components[c], is_zero)) continue;
    const std::string part = components.size() == 3 ? axis_names[c] : std::to_string(c);
    layers.push_back({fmt::format("{} {}", name, part), components[c]});
    std::ranges::transform(magnitude.values, components[c], magnitude.values.begin(),
                           [](double sum, double value) { return std::hypot(sum, value); });
  }
  if (layers.size() != 1) layers.insert(layers.begin(), std::move(magnitude));
  return layers;
}

Html all_figures(const Snapshot& snapshot) {
  std::string note = fmt::format("The last snapshot: step {}, t = {:.9g}.", snapshot.moment.step,
                                 snapshot.moment.time);
  std::vector<int> normals{2};
  if (snapshot.mesh.dimensions == 3) normals = {2, 1, 0};
  if (normals.size() == 3 && snapshot.mesh.cell_count() > most_cells_to_cut_across_x) {
    normals.pop_back();
    note += " It is too large for a quick cut across x.";
  }
  Html html = element("p", note, "note");
  for (const int normal : normals) {
    Html figures;
    for (const ArrayInfo& array : snapshot.arrays) {
      const Plane plane = snapshot.cut(array, normal);
      const std::vector<double> mask = snapshot.mask(array, normal);
      for (const Layer& layer : layers_of(array.name, plane, snapshot.mesh.dimensions)) {
        figures += picture(layer.name + snapshot.where(plane, normal), plane, layer.values, mask);
      }
    }
    if (normals.size() > 1) html += element("h3", std::string("Across ") + axis_names[normal]);
    html += gallery(figures);
  }
  return html;
}

template <class Draw>
Html from_last_snapshot(const RunFolder& folder, const Html& if_none, const Draw& draw) {
  const auto files = numbered_files(folder.snapshots());
  if (files.empty()) return if_none;
  try {
    return draw(Snapshot(files.rbegin()->second));
  } catch (const std::runtime_error& error) {
    return element("p", error.what(), "alert");
  }
}

}  // namespace

Html field_figures(const RunFolder& folder) {
  return from_last_snapshot(folder, element("p", "There is no snapshot.", "note"), all_figures);
}

Html field_preview(const RunFolder& folder, std::string_view title) {
  return from_last_snapshot(folder, "", [&](const Snapshot& snapshot) {
    if (snapshot.arrays.empty()) return Html();
    const ArrayInfo& array = snapshot.arrays.front();
    const Plane plane = snapshot.cut(array, 2);
    const Layer layer = layers_of(array.name, plane, snapshot.mesh.dimensions).front();
    return picture(fmt::format("{}: {}{}, t = {:.6g}", title, layer.name, snapshot.where(plane, 2),
                               snapshot.moment.time),
                   plane, layer.values, snapshot.mask(array, 2));
  });
}

}  // namespace squall::report

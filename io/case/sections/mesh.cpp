// [mesh]: the faces along each axis, in any of five forms.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/case/fingerprint.hpp"
#include "io/case/sections/sections.hpp"
#include "io/text/limits.hpp"
#include "io/text/table.hpp"
#include "io/text/text.hpp"
#include "solver/case/mesh_spacing.hpp"

namespace squall::input {
namespace {

using Faces = std::vector<double>;

constexpr auto clusters = std::to_array<Choice<Cluster>>(
    {{"min", Cluster::min}, {"max", Cluster::max}, {"both", Cluster::both}});

Interval read_interval(const Setting& setting, CaseReader& reader) {
  if (setting.type != Setting::Type::list || setting.items.size() != 2) {
    setting.fail_expecting("two numbers, such as [0, 1]");
  }
  constexpr Bounds coordinate{.min = -1e30, .max = 1e30};
  const Interval interval{reader.number(setting.items.front(), coordinate),
                          reader.number(setting.items.back(), coordinate)};
  if (interval.length() <= 0) {
    setting.fail(
        fmt::format("must run from low to high, not from {} to {}", interval.min, interval.max));
  }
  return interval;
}

Interval read_range(Setting& axis, CaseReader& reader) {
  return read_interval(axis.require("range", "[0, 1]"), reader);
}

int read_cells(Setting& axis, CaseReader& reader) {
  return static_cast<int>(reader.count(axis.require("cells", "64"), 1, max_cells_per_axis));
}

Faces read_uniform(Setting& axis, CaseReader& reader) {
  const Interval range = read_range(axis, reader);
  return uniform_faces(range, read_cells(axis, reader));
}

Faces read_clustered(Setting& axis, CaseReader& reader) {
  const Interval range = read_range(axis, reader);
  const int cells = read_cells(axis, reader);
  const Cluster cluster = axis.require("cluster", R"("both")").meaning(clusters);
  const double ratio =
      reader.number(axis.require("ratio", "4"), {.min = 1, .max = max_cluster_ratio});
  return clustered_faces(range, cells, cluster, ratio);
}

Faces read_mapped(Setting& axis, CaseReader& reader) {
  const Interval range = read_range(axis, reader);
  const Setting& setting = axis.require("map", R"("s^2")");
  const Expression expression = reader.expression(setting, {{"s", 0}});
  const auto map = [&](double s) { return expression({&s, 1}); };
  const bool meets_ends = std::abs(map(0)) < 1e-9 && std::abs(map(1) - 1) < 1e-9;
  if (!meets_ends) {
    setting.fail(fmt::format("must run from 0 to 1 as s does, not from {} to {}", map(0), map(1)));
  }
  return mapped_faces(range, read_cells(axis, reader), map);
}

Faces read_graded(Setting& axis, CaseReader& reader) {
  Grading grading;
  grading.range = read_range(axis, reader);
  const Setting& fine = axis.require("fine", "[0.25, 0.75]");
  grading.fine = read_interval(fine, reader);
  if (grading.fine.min < grading.range.min || grading.fine.max > grading.range.max) {
    fine.fail(
        fmt::format("must lie within the range [{}, {}]", grading.range.min, grading.range.max));
  }
  const Setting& spacing = axis.require("spacing", "0.02");
  grading.spacing = reader.number(spacing, positive);
  grading.growth = reader.number(axis.with_default("growth", Setting::of_real(grading.growth)),
                                 {.min = 1, .max = 10, .excludes_min = true});
  const bool fits = graded_cell_count(grading) <= max_cells_per_axis;
  if (!fits) {
    spacing.fail(fmt::format("gives more than the limit of {} cells an axis; raise it, or growth",
                             max_cells_per_axis));
  }
  return graded_faces(grading);
}

Faces read_listed(Setting& axis, CaseReader& reader) {
  Setting& setting = axis.require("faces", "[0, 0.5, 1]");
  Faces faces;
  if (setting.type == Setting::Type::list) {
    for (const Setting& item : setting.items) faces.push_back(reader.number(item));
  } else {
    const FileContent file = reader.input_file(
        setting, [](const auto& path) { return read_text_file(path, max_face_list_bytes); });
    faces = setting.locate_errors([&] { return parse_face_list(file.bytes, file.path); });
  }
  if (faces.size() < 2) {
    setting.fail(fmt::format("an axis needs at least 2 faces, and this has {}", faces.size()));
  }
  return faces;
}

struct Form {
  Names own_keys;  // any of these chooses the form
  Names shared_keys;
  Faces (*read)(Setting& axis, CaseReader& reader);
};

// Where keys of several forms meet, the one that was set last chooses.
Faces read_axis(Setting& axis, CaseReader& reader) {
  const Names keys{"range", "cells", "cluster", "ratio", "map",
                   "faces", "fine",  "spacing", "growth"};
  const std::array<Form, 4> forms{{{{"cluster", "ratio"}, {"range", "cells"}, read_clustered},
                                   {{"map"}, {"range", "cells"}, read_mapped},
                                   {{"fine", "spacing", "growth"}, {"range"}, read_graded},
                                   {{"faces"}, {}, read_listed}}};
  axis.check_choice("cluster", names_of(clusters));
  axis.allow_only(keys);
  const Form* chosen = nullptr;
  const Setting* choice = nullptr;
  for (const Form& form : forms) {
    const Setting* entry = axis.latest(form.own_keys);
    if (entry != nullptr && (choice == nullptr || entry->origin.rank > choice->origin.rank)) {
      chosen = &form;
      choice = entry;
    }
  }
  if (chosen == nullptr) return read_uniform(axis, reader);

  Names others = keys;
  for (const std::string_view key : chosen->own_keys) std::erase(others, key);
  for (const std::string_view key : chosen->shared_keys) std::erase(others, key);
  axis.rule_out(others, *choice,
                fmt::format("does not go with '{}', which gives the axis in another way; take one "
                            "of them away",
                            choice->name));
  return chosen->read(axis, reader);
}

void check_widths(const Setting& axis, const Faces& faces) {
  for (std::size_t i = 0; i + 1 < faces.size(); ++i) {
    const double width = faces[i + 1] - faces[i];
    const double round_off = 64 * std::numeric_limits<double>::epsilon() * std::abs(faces[i]);
    if (std::isnormal(width) && width > round_off) continue;
    axis.fail(fmt::format("faces must increase{}, but cell {} runs from {} to {}",
                          width > 0 ? " by more than round-off" : "", i + 1, faces[i],
                          faces[i + 1]));
  }
}

void check_size(const Setting& section, const Mesh& mesh) {
  for (int a = 0; a < 3; ++a) {
    for (int b = a + 1; b < 3; ++b) {
      if (std::int64_t{mesh.cells(a)} * mesh.cells(b) <= max_cells_per_plane) continue;
      section.fail(fmt::format("{} by {} cells along {} and {} is past the limit of {} in a plane",
                               mesh.cells(a), mesh.cells(b), axis_names[a], axis_names[b],
                               max_cells_per_plane));
    }
  }
  if (mesh.cell_count() > max_cells) {
    section.fail(fmt::format("{} by {} by {} cells is past the limit of {} in all", mesh.cells(0),
                             mesh.cells(1), mesh.cells(2), max_cells));
  }
}

}  // namespace

void read_mesh(Setting& section, CaseReader& reader) {
  section.allow_only({axis_names.begin(), axis_names.end()});
  Mesh& mesh = reader.setup().mesh;
  mesh.dimensions = section.find("z") == nullptr ? 2 : 3;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    Setting& setting = section.require(axis_names[axis], "{ range = [0, 1], cells = 64 }");
    mesh.faces[axis] = read_axis(setting, reader);
    check_widths(setting, mesh.faces[axis]);
    setting.resolved = fingerprint(mesh, axis);  // whichever form gave the faces
  }
  check_size(section, mesh);
}

}  // namespace squall::input

#include "io/restart/earlier_flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <fstream>
#include <span>
#include <stdexcept>
#include <vector>

#include "io/folder/run_folder.hpp"
#include "io/restart/interpolation.hpp"
#include "io/restart/source_record.hpp"
#include "io/text/file_format.hpp"
#include "kernels/core/grid.hpp"
#include "solver/errors.hpp"

namespace squall {

namespace fs = std::filesystem;

namespace {

std::string along(std::string_view name, int axis) {
  return fmt::format("{}_{}", name, axis_names[axis]);
}

// How the value at one place along an axis follows from a checkpoint's arrays.
struct Lookup {
  int stored = 0;  // in the unprojected velocity
  int upper = 0;   // the cells whose potentials project it
  int lower = 0;
  double gap = 0;  // between their centres; 0 on the domain's boundaries, which are not projected
  bool is_impermeable = false;
};

// A lookup for each cell along the axis or, along the component's own axis, for each face. The
// upper boundary face is among the `stored` only if it is open.
std::vector<Lookup> lookups(const Provenance& run, int axis, int component, int stored) {
  const std::vector<double>& faces = run.mesh.faces[axis];
  const int cells = run.mesh.cells(axis);
  const auto width = [&](int i) { return faces[i + 1] - faces[i]; };
  std::vector<Lookup> all;
  for (int i = 0; i < cells + (axis == component ? 1 : 0); ++i) {
    Lookup& one = all.emplace_back(Lookup{i % stored, i % cells, i % cells});
    if (axis != component) continue;
    one.lower = (i + cells - 1) % cells;
    const bool is_boundary = one.upper == 0 && !run.periodic[axis];
    one.gap = is_boundary ? 0 : (width(one.upper) + width(one.lower)) / 2;
    one.is_impermeable = is_boundary && i >= stored;
  }
  return all;
}

// Gives a reference to each stored scalar that has neither `initial` nor `reference`: its stored
// offset or, if the file has none, the value nearest to 0 in its middle plane. That plane is empty
// for a scalar that is not stored.
Case with_references(Case setup, const StateNumbers& state,
                     const std::function<std::vector<double>(const std::string&)>& middle_plane) {
  if (setup.initial.from.empty()) return setup;
  for (Scalar& scalar : setup.scalars) {
    if (scalar.reference || scalar.initial != Expression{}) continue;
    const std::vector<double> plane = middle_plane(scalar.name);
    if (plane.empty()) continue;
    const auto offset = state.find(offset_name(scalar.name));
    const auto [lowest, highest] = std::ranges::minmax(plane);
    scalar.reference =
        offset != state.end() ? offset->second : std::fmax(lowest, std::fmin(highest, 0));
  }
  return setup;
}

std::vector<double> plane_of(const Hdf5File& file, const ArrayInfo& array, int z) {
  const std::size_t rows = array.shape[1];
  std::vector<double> plane(rows * array.shape[0] * array.components);
  file.read_rows(array, z * rows, Precision::float64, std::as_writable_bytes(std::span(plane)));
  return plane;
}

std::unique_ptr<Hdf5File> open_hdf5(const fs::path& path) {
  try {
    return std::make_unique<Hdf5File>(path, Hdf5File::Mode::read);
  } catch (const std::runtime_error&) {
    std::string head(512, '\0');
    std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
    if (const auto advice = foreign_format_advice(head, "HDF5")) throw InputError("it " + *advice);
    throw;
  }
}

}  // namespace

EarlierFlow::EarlierFlow(const Case& setup, const Warn& warn, Ranks& ranks)
    : setup_(setup), path_(setup.initial.from) {
  try {
    open(warn, ranks);
    user_field_ ? survey_user_field(ranks) : survey_own_file();
    check(warn);
  } catch (const std::runtime_error& error) {
    throw InputError(
        fmt::format("initial.from: cannot start from {}: {}", path_.string(), error.what()));
  }
}

// The leader picks the file, as the earlier run may still be adding to them.
void EarlierFlow::open(const Warn& warn, Ranks& ranks) {
  const RunFolder run(path_);
  checkpoint_ = newest_checkpoint(run.checkpoints(), warn, ranks);
  if (checkpoint_) {
    path_ = checkpoint_->path();
    return;
  }
  ranks.by_leader([&] {
    if (!fs::is_directory(path_)) return;
    path_ = newest_state(path_);
    if (path_ == run.root()) throw InputError("it has no checkpoint and no snapshot");
  });
  path_ = ranks.from_leader(path_.string());
  ranks.together([&] {
    snapshot_ = open_hdf5(path_);
    if (is_user_field(*snapshot_)) {
      user_field_ = std::make_unique<UserField>(*snapshot_);
    } else if (read_kind(*snapshot_) == "checkpoint") {
      snapshot_.reset();
    }
  });
  if (!snapshot_) checkpoint_ = std::make_unique<Checkpoint>(path_, ranks);
}

void EarlierFlow::survey_own_file() {
  source_ = read_provenance(file());
  for (const StoredArray& array : file().arrays()) arrays_[array.info.name] = array.info;
  start_time_ = setup_.initial.time.value_or(read_moment(file()).time);
  if (!checkpoint_ && !arrays_.contains("velocity") && !arrays_.contains("face_velocity_x")) {
    throw InputError("it holds neither velocity nor face_velocity");
  }
  check_arrays();
}

// The ranks share the reading of all values, so that a bad one is refused before the run begins.
void EarlierFlow::survey_user_field(Ranks& ranks) {
  const UserField& field = *user_field_;
  source_ = field.extent_in(setup_);
  const std::optional<double> time = setup_.initial.time ? setup_.initial.time : field.time();
  if (!time) throw InputError("it has no single time for initial.time = \"source\"");
  start_time_ = *time;
  const std::size_t planes = field.points(2).size();
  const auto first_of = [&](int rank) { return planes * rank / ranks.size(); };
  const auto read_share = [&](const auto& read) {
    for (std::size_t z = first_of(ranks.rank()); z < first_of(ranks.rank() + 1); ++z) read(z);
  };
  ranks.together([&] {
    for (int component = 0; component < setup_.mesh.dimensions; ++component) {
      read_share([&](std::size_t z) { return field.velocity_plane(component, z); });
    }
    for (const Scalar& scalar : setup_.scalars) {
      if (holds(scalar.name))
        read_share([&](std::size_t z) { return field.scalar_plane(scalar.name, z); });
    }
  });
}

void EarlierFlow::check(const Warn& warn) const {
  if (source_.mesh.dimensions > setup_.mesh.dimensions) {
    throw InputError("it is 3D and this case is 2D");
  }
  if (setup_.time.end && *setup_.time.end < start_time_) {
    throw InputError(
        fmt::format("its time, {}, is past time.end = {}", start_time_, *setup_.time.end));
  }
  if (setup_.has_free_body() && snapshot_ && !user_field_)
    warn("initial.from is no checkpoint, so the free bodies start anew, where the case puts them");
  for (int axis = 0; axis < source_.mesh.dimensions; ++axis) {
    const std::vector<double>& from = source_.mesh.faces[axis];
    const std::vector<double>& to = setup_.mesh.faces[axis];
    const double slack = 1e-9 * (from.back() - from.front());
    if (source_.periodic[axis]) continue;
    if (to.front() < from.front() - slack || to.back() > from.back() + slack) {
      warn(fmt::format("initial.from covers only {} from {} to {}; its edge values fill the rest",
                       axis_names[axis], from.front(), from.back()));
    }
  }
}

// A user's script may have written or edited the file.
void EarlierFlow::check_arrays() const {
  const Mesh& mesh = source_.mesh;
  const Index cells{mesh.cells(0), mesh.cells(1), mesh.cells(2)};
  const auto require = [&](const std::string& name, int components,
                           std::initializer_list<Index> shapes) {
    const auto found = arrays_.find(name);
    if (found == arrays_.end()) throw InputError("it lacks " + name);
    const ArrayInfo& array = found->second;
    if (array.components == components && std::ranges::count(shapes, array.shape) > 0) return;
    throw InputError(fmt::format("its {} does not fit its mesh of {} x {} x {} cells", name,
                                 cells[0], cells[1], cells[2]));
  };
  if (checkpoint_) require("potential", 1, {cells});
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    const Index faces = shifted(cells, axis, 1);
    if (checkpoint_) {
      require(along("unprojected_velocity", axis), 1, {cells, faces});
    } else if (arrays_.contains(along("face_velocity", axis))) {
      require(along("face_velocity", axis), 1, {faces});
    } else {
      require("velocity", 3, {cells});
    }
  }
  for (const Scalar& scalar : setup_.scalars) {
    if (arrays_.contains(scalar.name)) require(scalar.name, 1, {cells});
  }
}

const Hdf5File& EarlierFlow::file() const { return checkpoint_ ? checkpoint_->file() : *snapshot_; }

std::string EarlierFlow::description() const {
  return path_.string() + (user_field_ ? ", read as " + user_field_->layout() : "");
}

bool EarlierFlow::holds(const std::string& scalar) const {
  return user_field_ ? user_field_->holds(scalar) : arrays_.contains(scalar);
}

EarlierFlow::Plane EarlierFlow::read_plane(const std::string& name, int z) const {
  return user_field_ ? user_field_->scalar_plane(name, z) : plane_of(file(), arrays_.at(name), z);
}

// A checkpoint's velocity on every face: u = u* - (phi - phi_below) / gap + bulk correction.
// The kernels' projection() multiplies by 1 / gap, which rounds differently.
EarlierFlow::Plane EarlierFlow::projected_plane(int component, int layer) const {
  const std::string name = along("unprojected_velocity", component);
  const std::array<int, 3>& stored = arrays_.at(name).shape;
  const std::vector<Lookup> along_x = lookups(source_, 0, component, stored[0]);
  const std::vector<Lookup> along_y = lookups(source_, 1, component, stored[1]);
  const Lookup z = lookups(source_, 2, component, stored[2]).at(layer);
  const Plane unprojected = read_plane(name, z.stored);
  const Plane upper = read_plane("potential", z.upper);
  const Plane other = z.lower == z.upper ? Plane() : read_plane("potential", z.lower);
  const Plane& lower = other.empty() ? upper : other;
  const StateNumbers& state = checkpoint_->header().state;
  const auto bulk = state.find(along("bulk_correction", component));
  const double correction = bulk == state.end() ? 0 : bulk->second;

  const std::size_t nx = source_.mesh.cells(0);
  Plane plane(along_x.size() * along_y.size());
#pragma omp parallel for schedule(static)
  for (std::size_t row = 0; row < along_y.size(); ++row) {
    const Lookup y = along_y[row];
    double* out = &plane[row * along_x.size()];
    for (const Lookup& x : along_x) {
      const Lookup& face = *std::array{&x, &y, &z}[component];
      double value = unprojected[std::size_t{1} * y.stored * stored[0] + x.stored];
      if (face.gap > 0) {
        const double rise = upper[y.upper * nx + x.upper] - lower[y.lower * nx + x.lower];
        value = value - rise / face.gap + correction;
      }
      *out++ = face.is_impermeable ? 0 : value;
    }
  }
  return plane;
}

// A component of the velocity, on the points of source_points(). Faces in a body are at rest
// already.
EarlierFlow::Plane EarlierFlow::velocity_plane(const std::string& name, int component, int z,
                                               const SourceBodies& bodies) const {
  if (checkpoint_) return projected_plane(component, z);
  if (user_field_) return user_field_->velocity_plane(component, z);
  if (arrays_.contains(name)) return read_plane(name, z);
  const Plane vectors = read_plane("velocity", z);
  Plane plane(vectors.size() / 3);
  const InsideFlags inside = bodies ? bodies(z) : InsideFlags(plane.size());
  for (std::size_t n = 0; n < plane.size(); ++n)
    plane[n] = inside[n] != 0 ? 0 : vectors[3 * n + component];
  return plane;
}

// A cell in a body takes the value of the nearest fluid, with so little weight that it counts only
// at a new point that has no fluid around it.
EarlierFlow::WeightedPlane EarlierFlow::scalar_plane(const std::string& name, int z,
                                                     const SourceBodies& bodies) const {
  if (!bodies) return {read_plane(name, z), {}};
  constexpr double slight = 0x1p-40;
  // The planes z, z - 1, z + 1 and so on, until one has fluid.
  const int planes = source_.mesh.cells(2);
  for (int tried = 0; tried < 2 * planes; ++tried) {
    const int layer = tried % 2 == 0 ? z + tried / 2 : z - (tried + 1) / 2;
    if (layer < 0 || layer >= planes) continue;
    const InsideFlags inside = bodies(layer);
    if (std::ranges::min(inside) != 0) continue;
    WeightedPlane plane{read_plane(name, layer), Plane(inside.size())};
    extend_inwards(plane.values, inside, source_.mesh.cells(0));
    for (std::size_t n = 0; n < inside.size(); ++n) {
      plane.weights[n] = layer == z && inside[n] == 0 ? 1 : slight;
      plane.values[n] *= plane.weights[n];
    }
    return plane;
  }
  throw InputError(fmt::format("initial.from: {} has no fluid", path_.string()));
}

std::vector<double> EarlierFlow::source_points(int component, int axis) const {
  if (user_field_) return user_field_->points(axis);
  const bool staggered =
      axis == component && (checkpoint_ || arrays_.contains(along("face_velocity", axis)));
  return staggered ? source_.mesh.faces[axis] : source_.mesh.centres(axis);
}

template <class Real>
void EarlierFlow::interpolate(int component, const ArrayInfo& array, const SourceBodies& bodies,
                              std::span<std::byte> data) const {
  std::array<std::vector<Bracket>, 3> where;
  std::array<std::size_t, 3> size{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> points = source_points(component, axis);
    const std::vector<double>& faces = source_.mesh.faces[axis];
    const std::vector<double> targets =
        axis == component ? setup_.mesh.faces[axis] : setup_.mesh.centres(axis);
    where[axis] = brackets(points, {faces.front(), faces.back()}, source_.periodic[axis],
                           std::span(targets).subspan(array.offset[axis], array.count[axis]));
    size[axis] = points.size();
    if (component != no_component) continue;
    // Extrapolation could take a scalar out of its bounds.
    for (Bracket& bracket : where[axis]) bracket.weight = std::clamp(bracket.weight, 0.0, 1.0);
  }

  std::map<int, WeightedPlane> planes;  // of the source, at the new points along x and y
  std::byte* out = data.data();
  for (const Bracket& z : where[2]) {
    std::erase_if(planes,
                  [&](const auto& old) { return old.first != z.below && old.first != z.above; });
    for (const int needed : {z.below, z.above}) {
      if (planes.contains(needed)) continue;
      const auto [values, weights] =
          component == no_component
              ? scalar_plane(array.name, needed, bodies)
              : WeightedPlane{velocity_plane(array.name, component, needed, bodies), {}};
      planes[needed].values = resample(values, size[0], where[0], where[1]);
      if (!weights.empty()) planes[needed].weights = resample(weights, size[0], where[0], where[1]);
    }
    const WeightedPlane& lower = planes[z.below];
    const WeightedPlane& upper = planes[z.above];
#pragma omp parallel for schedule(static)
    for (std::size_t n = 0; n < lower.values.size(); ++n) {
      const double weight =
          lower.weights.empty() ? 1 : z.between(lower.weights[n], upper.weights[n]);
      const auto value = static_cast<Real>(z.between(lower.values[n], upper.values[n]) / weight);
      std::memcpy(out + n * sizeof value, &value, sizeof value);
    }
    out += lower.values.size() * sizeof(Real);
  }
}

std::unique_ptr<Simulation> EarlierFlow::start(Device& device, Ranks& ranks) const {
  SourceBodies bodies;
  if (checkpoint_) {
    bodies = bodies_of_checkpoint(*checkpoint_, setup_);
  } else if (!user_field_) {
    bodies = bodies_of_snapshot(file(), source_.mesh);
  }
  const auto load = [&](const ArrayInfo& array, std::span<std::byte> data) {
    int component = no_component;
    for (int axis = 0; axis < 3; ++axis) {
      if (array.name == along("face_velocity", axis)) component = axis;
    }
    if (component == 2 && source_.mesh.dimensions == 2 && !user_field_) {
      std::memset(data.data(), 0, data.size());
    } else if (setup_.precision == Precision::float32) {
      interpolate<float>(component, array, bodies, data);
    } else {
      interpolate<double>(component, array, bodies, data);
    }
  };
  std::vector<std::string> held;
  for (const Scalar& scalar : setup_.scalars) {
    if (holds(scalar.name)) held.push_back(scalar.name);
  }
  const StateNumbers state = checkpoint_ ? checkpoint_->header().state : StateNumbers{};
  const auto middle_plane = [&](const std::string& name) {
    return holds(name) ? read_plane(name, source_.mesh.cells(2) / 2) : Plane();
  };
  auto simulation = make_simulation(with_references(setup_, state, middle_plane), device, ranks);
  simulation->start_from(start_time_, load, held, state);
  return simulation;
}

Case with_stored_references(const Case& setup, const Checkpoint& checkpoint) {
  return with_references(setup, checkpoint.header().state, [&](const std::string& name) {
    for (const StoredArray& array : checkpoint.file().arrays()) {
      if (array.info.name != name) continue;
      return plane_of(checkpoint.file(), array.info, array.info.shape[2] / 2);
    }
    return std::vector<double>();
  });
}

}  // namespace squall

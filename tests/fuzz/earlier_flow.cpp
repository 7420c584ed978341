// The input describes a snapshot or a checkpoint, as a user's script may have written it: sound
// HDF5 with the right checksums, in which mesh and arrays need not fit. A run starts from it.
#include "io/restart/earlier_flow.hpp"

#include <fuzzer/FuzzedDataProvider.h>

#include <numeric>

#include "io/case/case_file.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/fuzz/scratch_folder.hpp"

namespace squall::fuzz {
namespace {

// Most choices are the sound one, so that a flaw is met alone.
bool is_flawed(FuzzedDataProvider& input) { return input.ConsumeIntegral<std::uint8_t>() >= 240; }

Provenance source_of(FuzzedDataProvider& input) {
  Provenance run;
  run.mesh.dimensions = input.ConsumeIntegralInRange(2, 3);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == run.mesh.dimensions && !is_flawed(input)) break;
    std::vector<double>& faces = run.mesh.faces[axis];
    faces.resize(input.ConsumeIntegralInRange(2, 5));
    std::iota(faces.begin(), faces.end(), 0);
    if (is_flawed(input)) faces.back() = input.PickValueInArray({HUGE_VAL, 1e308, 0.0, 1e-320});
    run.periodic[axis] = input.ConsumeBool();
  }
  return run;
}

std::vector<ArrayInfo> arrays_of(FuzzedDataProvider& input, const Mesh& mesh, bool is_checkpoint) {
  std::vector<ArrayInfo> arrays;
  const auto add = [&](const std::string& name, int components, int longer_axis = -1) {
    std::array shape{mesh.cells(0), mesh.cells(1), mesh.cells(2)};
    if (longer_axis >= 0) ++shape[longer_axis];
    if (is_flawed(input)) return;
    if (is_flawed(input)) components = input.ConsumeIntegralInRange(1, 4);
    for (int& length : shape) {
      if (is_flawed(input)) length = input.ConsumeIntegralInRange(0, 6);
    }
    arrays.push_back({name, components, shape, {}, shape});
  };
  add("dye", 1);
  add(is_checkpoint ? "potential" : "velocity", is_checkpoint ? 1 : 3);
  if (!is_checkpoint && input.ConsumeBool()) return arrays;
  for (int axis = 0; axis < mesh.dimensions; ++axis) {
    add(std::string(is_checkpoint ? "unprojected_velocity_" : "face_velocity_") + axis_names[axis],
        1, is_checkpoint && input.ConsumeBool() ? -1 : axis);
  }
  return arrays;
}

Checksums fill(Hdf5File& file, const std::vector<ArrayInfo>& arrays) {
  Checksums sums;
  for (const ArrayInfo& array : arrays) {
    const std::vector<double> ones(array.values(), 1);
    const std::span bytes = std::as_bytes(std::span(ones));
    sums[array.name] = ones.empty() ? 0 : checksum(array, 0, Precision::float64, bytes);
    if (!ones.empty()) file.write_rows(array, 0, Precision::float64, bytes);
  }
  return sums;
}

std::filesystem::path write_source(FuzzedDataProvider& input, const std::filesystem::path& folder) {
  const bool is_checkpoint = input.ConsumeBool();
  CheckpointHeader header;
  header.run = source_of(input);
  const std::vector<ArrayInfo> arrays = arrays_of(input, header.run.mesh, is_checkpoint);
  if (is_checkpoint) {
    const auto checkpoint = begin_checkpoint(folder / "checkpoints", header, arrays, {});
    checkpoint->publish(fill(checkpoint->file(), arrays));
    return folder;
  }
  Hdf5File file(folder / "snapshot.h5", Hdf5File::Mode::create);
  write_header(file, "snapshot", header.run, {});
  for (const ArrayInfo& array : arrays) file.create_array(array, {});
  fill(file, arrays);
  file.close();
  return folder / "snapshot.h5";
}

}  // namespace

void try_input(std::string_view input) {
  static const Case sound = parse_case(R"(
    mesh.x = { range = [0, 2], cells = 3 }
    mesh.y = { range = [-1, 5], cells = 2 }
    mesh.z = { range = [0, 1], cells = 2 }
    fluid.viscosity = 1
    boundary = { x = "periodic", y = "wall", z = "periodic" }
    scalar.dye = { diffusivity = 0, boundary.y.value = 1 }
    time.steps = 1)",
                                       "fuzz")
                                .setup;
  const ScratchFolder folder;
  FuzzedDataProvider choices(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  Case setup = sound;
  setup.initial.from = write_source(choices, folder.path);
  const EarlierFlow source(setup, [](const std::string& /*warning*/) {});
  const auto device = open_cpu();
  const auto simulation = source.start(*device);
}

}  // namespace squall::fuzz

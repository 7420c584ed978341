// A file of arrays on a mesh, each with its coordinates attached as dimension scales.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "io/hdf5/field_file.hpp"

namespace squall {

class CellFile : public FieldFile {
 public:
  CellFile(std::filesystem::path target, const std::string& kind, const Provenance& run,
           Moment moment);

  // `scales` names those of the axes that do not lie along the mesh.
  void add(const ArrayInfo& array, const Encoding& encoding,
           const std::array<std::string, 3>& scales = {});
  void publish(const Checksums& checksums) override;

  [[nodiscard]] const std::vector<StoredArray>& arrays() const { return arrays_; }

 private:
  void describe_tensor(const ArrayInfo& array);

  std::array<int, 3> cells_;
  std::vector<StoredArray> arrays_;
  bool has_tensors_ = false;
};

}  // namespace squall

// The named arrays of a simulation, in the user's axis order, to and from the host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/diagnostics/sample.hpp"
#include "solver/diagnostics/diagnostics.hpp"
#include "solver/simulation.hpp"

namespace squall {

// The name of a field as it is held, less its offset. Adding the offset would round it, so a
// checkpoint has this beside the quantity itself.
inline std::string deviation_name(const std::string& scalar) { return scalar + ".deviation"; }

template <class Real>
class OutputFields {
 public:
  OutputFields(const Case& setup, State<Real>& state, Diagnostics<Real>& diagnostics);

  [[nodiscard]] std::vector<ArrayInfo> of(Quantity quantity) const;
  [[nodiscard]] std::vector<ArrayInfo> of_state() const;
  // The scalars, and `solid` if there are bodies.
  [[nodiscard]] std::vector<ArrayInfo> named() const;

  void read(const ArrayInfo& array, Precision precision, std::span<std::byte> data,
            std::size_t first);
  // Loads arrays into the state, where a face velocity becomes the unprojected one.
  void load(const std::vector<ArrayInfo>& arrays, const ArrayLoader& loader);

 private:
  enum class Role : std::uint8_t { quantity, state, named_state, solid };
  struct Entry {
    ArrayInfo info;
    Role role = Role::quantity;
    std::optional<Quantity> quantity;
    int component = no_component;  // an internal axis
    Real* stored = nullptr;        // the field of the state that it is, or is loaded into
    double offset = 0;             // which that field lacks
  };

  // With its last face, a staggered array is one longer than the mesh.
  void add(std::string name, Entry entry, bool has_last_face = false);
  template <class Wanted>
  [[nodiscard]] std::vector<ArrayInfo> select(const Wanted& wanted) const;
  [[nodiscard]] const Entry& find(const ArrayInfo& array) const;
  Sample<Real> sampler(const Entry& entry);

  State<Real>& state_;
  Diagnostics<Real>& diagnostics_;
  std::vector<Entry> entries_;
};

}  // namespace squall

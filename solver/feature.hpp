// What each feature of a case declares about itself. The fields that are allocated and stored, the
// fast paths of a step, the memory estimate, the message counts and the monitor's columns all
// follow from these declarations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "kernels/core/storage.hpp"
#include "solver/case/axes.hpp"
#include "solver/diagnostics/monitor_columns.hpp"
#include "solver/parallel/halo.hpp"
#include "solver/parallel/traffic.hpp"
#include "solver/physics/diffusion_plan.hpp"

namespace squall {

// One rank's part of a case, as it is known before anything is allocated.
struct Subdomain {
  const Case& setup;
  Axes axes;
  Slab slab;
  Layout layout;
  DiffusionPlan diffusion;
  const TimeScheme* scheme = nullptr;
  int ranks;
  bool on_gpu;

  Subdomain(const Case& of_case, int rank, int rank_count, bool is_on_gpu);
  Subdomain(const Case& of_case, const Ranks& all, const Device& device);

  [[nodiscard]] int stages() const { return scheme->stage_count(); }
  // Of so many values in the case's precision.
  [[nodiscard]] std::size_t bytes(std::int64_t values) const {
    return values * size_of(setup.precision);
  }
};

// An array over the slab, with ghost cells.
struct FieldDeclaration {
  // Where its values go. Whatever a step reads before it writes belongs in the checkpoint.
  enum class Stored : std::uint8_t { nowhere, in_checkpoints, in_snapshots_too };

  std::string name;                // under which it is stored
  int copies = 1;                  // more for the registers of the Runge-Kutta scheme
  Halo halo{};                     // the ghost planes that neighbouring ranks send
  bool is_sent_each_stage = true;  // or else once a step
  Stored stored = Stored::in_checkpoints;
  int component = no_component;  // the internal axis along which it is staggered
  double offset = 0;             // the array holds the quantity less this
};

// Where a feature changes the velocity after the stage kernel has written it. The kernel's own
// divergence and momentum sum hold only where nothing does.
enum class Amends : std::uint8_t { nothing, open_faces, implicit_layers, anywhere };

// What a feature asks of the time step. The defaults are the safe ones, and rule out every fast
// path.
struct Needs {
  std::vector<FieldDeclaration> fields{};  // NOLINT(readability-redundant-member-init)
  Amends amends = Amends::anywhere;
  // Whether it reads ghost cells along axis 0 within a step. These are scattered and dear, and a
  // GPU's stage kernel can do without them.
  bool reads_row_ghosts = true;
  // Whether its amendment does not commute with a pressure gradient: see CarriedPressure.
  bool carries_pressure = false;

  // For a feature that neither amends a stage nor reads ghosts within one.
  static Needs none() { return {.amends = Amends::nothing, .reads_row_ghosts = false}; }
};

// What a feature takes on one rank, besides its declared fields and their halos.
struct Costs {
  std::size_t bytes = 0;
  Traffic traffic{};  // in a step
};

struct Feature {
  bool (*is_used)(const Subdomain&);
  Needs (*needs)(const Subdomain&) = [](const Subdomain&) { return Needs{}; };
  Costs (*costs)(const Subdomain&) = [](const Subdomain&) { return Costs{}; };
  // Called for every case, as the columns are known before its Subdomain is.
  void (*add_columns)(const Case&, MonitorColumns&) = [](const Case&, MonitorColumns&) {};
};

// Each is defined beside its code, and listed in feature.cpp.
extern const Feature flow_feature, subgrid_feature, bulk_flow_feature, wall_feature, scalar_feature,
    body_feature, motion_feature, probe_feature, open_face_feature, pressure_face_feature,
    turbulent_inflow_feature, implicit_diffusion_feature, implicit_drag_feature,
    monitor_reduction_feature;

// Of all features that the case uses, together. The costs include the fields and their halos.
Needs needs_of(const Subdomain& local);
Costs costs_of(const Subdomain& local);

// The bytes that `upload` allocates, found by running it on the host. For small tables.
std::size_t uploaded_bytes(const std::function<void(Storage&)>& upload);

}  // namespace squall

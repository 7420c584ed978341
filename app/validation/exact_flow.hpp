// Solutions of the Navier-Stokes equations in closed form, and how far a device is from them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/validation/unit_box.hpp"
#include "kernels/core/device.hpp"

namespace squall {

struct ExactFlow {
  UnitBox box;
  std::array<std::string, 3> velocity;  // in x y z t
  std::string pressure;                 // up to a constant
  double duration = 0;
};

// Taylor's decaying vortices, carried along by a uniform stream. 2D and unforced; the boundaries
// may be periodic, slip or moving walls.
ExactFlow decaying_vortices(const std::vector<BoxAxis>& axes);

// A flow held steady by a forcing that is made for it, with any walls, in 2D or 3D.
ExactFlow manufactured_flow(const std::vector<BoxAxis>& axes);

struct FlowMeasure {
  double velocity = 0;
  double pressure = 0;
};

// Root mean squares over the volume at the end of the flow's duration, with `refinement` times as
// many cells along each axis. The velocity is taken on the faces.
FlowMeasure measure_error(ExactFlow exact, Device& device, int refinement = 1);

inline constexpr double least_order = 1.9;

struct Convergence {
  FlowMeasure error;  // on the finer mesh
  FlowMeasure order;

  [[nodiscard]] bool is_second_order() const {
    return order.velocity >= least_order && order.pressure >= least_order;
  }
};

// The order of convergence from the flow's own mesh to one twice as fine.
Convergence measure_convergence(const ExactFlow& exact, Device& device);

}  // namespace squall

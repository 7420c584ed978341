#include "solver/immersed/blockage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "solver/geometry/wording.hpp"
#include "solver/immersed/fluid_regions.hpp"

namespace squall {
namespace {

// In order, up to time.end or, without one, a long way ahead: `count` evenly spaced times, and as
// many that crowd towards the start.
std::vector<double> sample_times(const Case& setup, int count) {
  const double start = setup.initial.time.value_or(0);
  const double span = setup.time.end ? std::max(*setup.time.end - start, 0.0) : 1e9;
  const double least_share = setup.time.end ? 1e-6 : 1e-15;
  std::vector<double> times;
  for (int n = 0; n < count; ++n) {
    const double share = static_cast<double>(n) / count;
    times.push_back(start + span * share);
    times.push_back(start + span * std::pow(least_share, share));
  }
  std::ranges::sort(times);
  return times;
}

// A cell's face on an end of the domain.
struct Port {
  int axis;
  int side;
  Index cell;
};

// One at a time, as a large mesh has many millions.
template <class Visit>
void for_each_port(const Case& setup, BoundaryKind kind, const Visit& visit) {
  for (int face = 0; face < 2 * setup.mesh.dimensions; ++face) {
    const int axis = face / 2;
    const int side = face % 2;
    if (setup.boundary[axis][side].kind != kind) continue;
    Index layer{setup.mesh.cells(0), setup.mesh.cells(1), setup.mesh.cells(2)};
    const int last = std::exchange(layer[axis], 1) - 1;
    for (std::int64_t n = 0; n < volume(layer); ++n) {
      visit(Port{axis, side, shifted(unflatten(n, layer), axis, side * last)});
    }
  }
}

bool has_inflow(const Case& setup) {
  return std::ranges::any_of(setup.boundary, [](const auto& ends) {
    return std::ranges::count(ends, BoundaryKind::inflow, &Boundary::kind) > 0;
  });
}

class Passages {
 public:
  explicit Passages(const Case& setup) : setup_(setup), regions_(setup) {
    for_each_port(setup, BoundaryKind::outflow, [&](const Port& port) {
      has_outflow_ = true;
      const auto region = regions_.region(port.cell);
      if (region && !drained_.contains(*region) && is_open(port)) drained_.insert(*region);
    });
    std::vector<Port> buried;
    bool any_drains = false;
    for_each_port(setup, BoundaryKind::inflow, [&](const Port& port) {
      const auto region = regions_.region(port.cell);
      if (!region) {
        buried.push_back(port);
      } else if (drained_.contains(*region)) {
        any_drains = true;
      } else if (is_open(port)) {
        shut_in_[*region].push_back(port);
      }
    });
    if (any_drains || !shut_in_.empty()) return;
    // A body stands less than half a cell behind all that is left of the inflows.
    for (const Port& port : buried) {
      const double end = middle(port)[port.axis];
      if (regions_.is_clear(port.cell, port.axis, end, end)) shut_in_[-1].push_back(port);
    }
  }

  [[nodiscard]] std::optional<std::string> blockage() const {
    // Inflows that are all joined, with no outflow, balance or not whatever the bodies do.
    if (!has_outflow_ && shut_in_.size() < 2) return std::nullopt;
    const bool is_covered = has_outflow_ && drained_.empty();
    const std::vector<double> times = sample_times(setup_, setup_.is_unsteady() ? 32 : 1);
    for (const auto& [region, ports] : shut_in_) {
      for (const double time : times) {
        const auto enters = [&](const Port& port) { return inward_velocity(port, time) > 0; };
        const auto leaves = [&](const Port& port) { return inward_velocity(port, time) < 0; };
        const auto in = std::ranges::find_if(ports, enters);
        const auto out = std::ranges::find_if(ports, leaves);
        if (in == ports.end() && out == ports.end()) continue;
        if (is_covered) return "the bodies cover all of the outflow; uncover a part of it";
        if (in != ports.end() && out != ports.end()) continue;
        const Port& port = *std::min(in, out);
        return fmt::format(
            "the bodies block the passage: from the inflow {} at {}, the fluid has no way to an "
            "outflow or to an inflow that balances it; leave a gap over a cell wide, or make the "
            "velocity 0 there",
            face_name(port.axis, port.side), point_text(middle(port), setup_.mesh.dimensions));
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Point middle(const Port& port) const {
    Point at = regions_.centre(port.cell);
    at[port.axis] = setup_.mesh.faces[port.axis][port.cell[port.axis] + port.side];
    return at;
  }

  [[nodiscard]] bool is_open(const Port& port) const {
    return regions_.is_clear(port.cell, port.axis, middle(port)[port.axis],
                             regions_.centre(port.cell)[port.axis]);
  }

  [[nodiscard]] double inward_velocity(const Port& port, double time) const {
    const auto [x, y, z] = middle(port);
    const Expression& velocity = setup_.boundary[port.axis][port.side].velocity[port.axis];
    return (port.side == 0 ? 1 : -1) * velocity(Variables{x, y, z, time});
  }

  const Case& setup_;
  FluidRegions regions_;
  bool has_outflow_ = false;
  std::set<std::int64_t> drained_;                     // the regions that reach an outflow
  std::map<std::int64_t, std::vector<Port>> shut_in_;  // the inflows of the others
};

}  // namespace

std::optional<std::string> find_blockage(const Case& setup) {
  if (setup.bodies.empty() || !has_inflow(setup)) return std::nullopt;
  return Passages(setup).blockage();
}

}  // namespace squall

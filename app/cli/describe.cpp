#include "app/cli/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "io/case/case_file.hpp"
#include "solver/case/axes.hpp"
#include "solver/physics/diffusion_plan.hpp"

namespace squall {

std::string describe_size(const Case& setup) {
  std::string text = std::to_string(setup.mesh.cells(0));
  for (int axis = 1; axis < setup.mesh.dimensions; ++axis) {
    text += fmt::format(" x {}", setup.mesh.cells(axis));
  }
  return fmt::format("{} = {} cells, {} precision", text, setup.mesh.cell_count(),
                     name_of(setup.precision));
}

std::string describe_split(const Case& setup, int ranks) {
  const Axes axes(setup);
  const int most = Slab(axes, 0, ranks).planes;
  const int fewest = Slab(axes, ranks - 1, ranks).planes;
  return fmt::format("{} slabs along {}, of {}{} planes", ranks, axis_names[axes.user[slab_axis]],
                     fewest < most ? fmt::format("{} or ", fewest) : "", most);
}

std::string describe_diffusion(const Case& setup) {
  const DiffusionPlan plan = plan_diffusion(setup);
  std::string axes;
  for (int axis = 0; axis < 3; ++axis) {
    if (plan.is_implicit[axis]) axes += axis_names[axis];
  }
  if (axes.empty()) return "explicit";
  if (axes.size() == 3) return "implicit along every axis";
  return fmt::format("implicit along {}", fmt::join(axes, " and "));
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

}  // namespace squall

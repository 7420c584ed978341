#include "kernels/linear/diffusion_lines.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "app/validation/unit_box.hpp"
#include "solver/case/metrics.hpp"
#include "solver/fields.hpp"

namespace squall {
namespace {

// The GPU's kernel, on the host. Between walls sin(pi y) is an eigenvector of the second difference
// L, so (1 - t nu L / 2) x = sin(pi y) has an exact solution.
TEST(SolveDiffusion, JoinsItsPartitionsToTheExactSolution) {
  const Case setup = UnitBox{.axes = {{4}, {40, Boundaries::walls}}, .viscosity = 0.1}.to_case();
  const Subdomain local(setup, 0, 1, false);
  const auto host = open_cpu();
  Storage storage(*host);
  const Grid<double> grid = make_grid<double>(setup, local.axes, local.slab, storage);
  Control control;
  control.clock.dt = control.clock.previous_dt = 0.5;
  control.clock.step = 1;
  DiffusingFields<double> fields{{}, 1, {nullptr, {&control, 0, 1}}};
  Diffusing<double>& field = fields.field[0];
  field.diffusivity = setup.viscosity;
  field.next = allocate_field<double>(storage, grid.layout);
  for (BoundaryCondition& wall : field.boundary[2]) wall.kind = BoundaryCondition::Kind::dirichlet;
  const auto mode = [&](int k) { return std::sin(std::numbers::pi * grid.axis[2].centre[k]); };
  for (int k = 0; k < 40; ++k) field.next[grid.offset({0, 0, k})] = mode(k);

  const DiffusionLines lines{{.high = {1, 1, 40}}, 2, 1};
  ASSERT_EQ(lines.partitions(), 3);
  const ReducedSystem<double> reduced{
      {storage.allocate<Network<double>>(3), storage.allocate<EndValues<double>>(3)},
      3,
      1,
      storage.allocate<Node<double>>(3),
      storage.allocate<EndValues<double>>(3)};
  const auto run = [&](TridiagonalPass pass) {
    const SolveDiffusion<double> kernel{grid,        fields, lines, false, pass, reduced.partitions,
                                        reduced.ends};
    for (int partition = 0; partition < 3; ++partition) kernel({0, 0, partition});
  };
  run(TridiagonalPass::condense);
  reduced.expand(0, close_cycle(reduced.condense(0)));
  run(TridiagonalPass::expand);

  const double eigenvalue = std::pow(2 * 40 * std::sin(std::numbers::pi / 80), 2);
  for (int k = 0; k < 40; ++k) {
    EXPECT_NEAR(field.next[grid.offset({0, 0, k})], mode(k) / (1 + 0.025 * eigenvalue), 1e-14);
  }
}

}  // namespace
}  // namespace squall

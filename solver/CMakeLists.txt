find_package(Boost CONFIG REQUIRED)
find_package(fmt REQUIRED)

add_library(squall_solver STATIC
  boundary/hydrostatics.cpp
  boundary/inflow_spectrum.cpp
  boundary/openings.cpp
  boundary/outlet_numbers.cpp
  boundary/outlets.cpp
  boundary/pressure_faces.cpp
  boundary/replayed_inflow.cpp
  boundary/synthetic_inflow.cpp
  boundary/turbulent_inflow.cpp
  case/axes.cpp
  case/case.cpp
  case/data_table.cpp
  case/device_case.cpp
  case/expression.cpp
  case/mesh_spacing.cpp
  case/metrics.cpp
  case/reactants.cpp
  case/sampling.cpp
  case/smoothing_spline.cpp
  case/time_bounds.cpp
  case/time_dependence.cpp
  case/value_range.cpp
  diagnostics/diagnostics.cpp
  diagnostics/integrand_plan.cpp
  diagnostics/integrands.cpp
  diagnostics/least_squares.cpp
  diagnostics/monitor.cpp
  diagnostics/output_fields.cpp
  diagnostics/probe_weights.cpp
  diagnostics/probes.cpp
  diagnostics/surface_values.cpp
  diagnostics/surfaces.cpp
  feature.cpp
  forcing/drag_plan.cpp
  forcing/factorisation.cpp
  forcing/tabulation.cpp
  forcing/terms.cpp
  geometry/complement.cpp
  geometry/distance_shape.cpp
  geometry/distance_tree.cpp
  geometry/repair.cpp
  geometry/rim.cpp
  geometry/scene.cpp
  geometry/shape.cpp
  geometry/surface.cpp
  geometry/surface_shape.cpp
  immersed/blockage.cpp
  immersed/bodies.cpp
  immersed/body_costs.cpp
  immersed/body_feature.cpp
  immersed/body_summary.cpp
  immersed/capacities.cpp
  immersed/cell_outline.cpp
  immersed/contacts.cpp
  immersed/cut_faces.cpp
  immersed/cut_mesh.cpp
  immersed/cut_projection.cpp
  immersed/grid_lines.cpp
  immersed/misplacement.cpp
  immersed/regions.cpp
  immersed/sites.cpp
  immersed/thin_parts.cpp
  immersed/wires.cpp
  motion/body_frame.cpp
  motion/body_motion.cpp
  motion/distance_samples.cpp
  motion/motion_feature.cpp
  motion/motion_law.cpp
  motion/moving_surfaces.cpp
  motion/moving_walls.cpp
  motion/path.cpp
  parallel/communicator.cpp
  parallel/placement.cpp
  parallel/ranks.cpp
  parallel/traffic.cpp
  physics/advection_choice.cpp
  physics/diffusion_plan.cpp
  physics/eddy_viscosity.cpp
  physics/flow.cpp
  physics/implicit_diffusion.cpp
  physics/reactions.cpp
  physics/scalar_fronts.cpp
  physics/scalars.cpp
  pressure/eigensystem.cpp
  pressure/modes.cpp
  pressure/partitioned_tridiagonal.cpp
  pressure/plane_transforms.cpp
  pressure/pressure_solver.cpp
  simulation.cpp
  state.cpp
  statistics/averager.cpp
  statistics/axis_sum.cpp
  statistics/budget_terms.cpp
  statistics/column_means.cpp
  statistics/dominant_tone.cpp
  statistics/extent.cpp
  statistics/line_transform.cpp
  statistics/moments.cpp
  statistics/plan.cpp
  statistics/rates.cpp
  statistics/spectra.cpp
  statistics/surface_means.cpp
  statistics/tables.cpp
  statistics/time_fluctuation.cpp
  time/failure.cpp
  time/outlook.cpp
  time/prescribed_values.cpp
  time/steadiness.cpp
  time/step_limits.cpp
  time/stepper.cpp
)
target_link_libraries(squall_solver PUBLIC squall_kernels fmt::fmt)
target_link_libraries(squall_solver PRIVATE Boost::headers)
# Boost 1.74's own headers include some that it has deprecated.
set_source_files_properties(geometry/surface.cpp PROPERTIES
  COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS)

# The only code that calls MPI.
add_library(squall_mpi STATIC parallel/mpi_ranks.cpp)
target_link_libraries(squall_mpi PUBLIC squall_solver)
if(SQUALL_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_compile_definitions(squall_mpi PRIVATE SQUALL_MPI)
  target_link_libraries(squall_mpi PRIVATE MPI::MPI_CXX)
endif()

squall_unity_build()

find_package(Boost CONFIG REQUIRED)
find_package(fmt REQUIRED)

add_library(squall_solver STATIC
  arrays.cpp
  axes.cpp
  bodies.cpp
  case.cpp
  courier.cpp
  diffusion_plan.cpp
  domain.cpp
  drive_schedule.cpp
  drives.cpp
  eddies.cpp
  expression.cpp
  failure.cpp
  geometry/blockage.cpp
  geometry/body_lines.cpp
  geometry/body_survey.cpp
  geometry/box_index.cpp
  geometry/centroid.cpp
  geometry/distance_shape.cpp
  geometry/face_state.cpp
  geometry/fluid_regions.cpp
  geometry/gridding.cpp
  geometry/least_squares.cpp
  geometry/mending.cpp
  geometry/misplacement.cpp
  geometry/piercing.cpp
  geometry/pivot.cpp
  geometry/probe_weights.cpp
  geometry/scene.cpp
  geometry/simple_shapes.cpp
  geometry/stations.cpp
  geometry/surface.cpp
  geometry/surface_shape.cpp
  hydrostatics.cpp
  implicit_diffusion.cpp
  linear_form.cpp
  memory.cpp
  mesh_spacing.cpp
  metrics.cpp
  modes.cpp
  monitor.cpp
  monitor_columns.cpp
  observer.cpp
  outlet_numbers.cpp
  outlets.cpp
  placement.cpp
  plane_transforms.cpp
  pressure_solver.cpp
  probes.cpp
  ranks.cpp
  readings.cpp
  rings.cpp
  sampling.cpp
  scalars.cpp
  simulation.cpp
  statistics/averager.cpp
  statistics/column_means.cpp
  statistics/extent.cpp
  statistics/line_transform.cpp
  statistics/moments.cpp
  statistics/reduction.cpp
  statistics/spectra.cpp
  statistics/tables.cpp
  steadiness.cpp
  stepper.cpp
  time_dependence.cpp
  traffic.cpp
  value_range.cpp
)
target_link_libraries(squall_solver PUBLIC squall_kernels fmt::fmt)
target_link_libraries(squall_solver PRIVATE Boost::headers)
# Boost 1.74's own headers include some that it has deprecated.
set_source_files_properties(geometry/box_index.cpp PROPERTIES
  COMPILE_DEFINITIONS BOOST_ALLOW_DEPRECATED_HEADERS)

# The only code that calls MPI.
add_library(squall_mpi STATIC mpi_ranks.cpp)
target_link_libraries(squall_mpi PUBLIC squall_solver)
if(SQUALL_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_compile_definitions(squall_mpi PRIVATE SQUALL_MPI)
  target_link_libraries(squall_mpi PRIVATE MPI::MPI_CXX)
endif()

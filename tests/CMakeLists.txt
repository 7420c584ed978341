find_package(GTest REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_compile_options(-O1)
add_custom_target(quick_tests)

# squall_entry(NAME LABEL label [THREADS n] COMMAND words...): a CTest entry. It gets one thread
# unless it asks for more, so that entries that run side by side do not compete for cores.
function(squall_entry name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL;THREADS" COMMAND)
  if(NOT arg_THREADS)
    set(arg_THREADS 1)
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES
    LABELS ${arg_LABEL} PROCESSORS ${arg_THREADS} ENVIRONMENT OMP_NUM_THREADS=${arg_THREADS})
endfunction()

# squall_needs_gpu(NAME): the entry runs alone, on the GPU, or is skipped if there is none.
function(squall_needs_gpu name)
  set_tests_properties(${name} PROPERTIES LABELS gpu RUN_SERIAL ON SKIP_RETURN_CODE 77)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT SQUALL_DEVICE=gpu)
endfunction()

# squall_test(NAME LABEL label [THREADS n] LINK libraries... SOURCES files...): a quick GoogleTest
# program, and its entry.
function(squall_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL;THREADS" "LINK;SOURCES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  add_dependencies(quick_tests ${name})
  squall_entry(${name} LABEL ${arg_LABEL} THREADS ${arg_THREADS} COMMAND ${name})
endfunction()

squall_test(input_tests LABEL unit LINK squall_input SOURCES
  io/case/bad_input_test.cpp
  io/case/case_file_test.cpp
  io/case/definitions_test.cpp
  io/case/fingerprint_test.cpp
  io/case/overrides_test.cpp
  io/case/scalar_and_probe_test.cpp
  io/expression/expression_test.cpp
  io/text/face_list_test.cpp
  io/text/table_test.cpp
  solver/case/mesh_spacing_test.cpp
  solver/case/value_range_test.cpp
)
squall_test(geometry_tests LABEL unit THREADS 2 LINK squall_input SOURCES
  io/case/body_section_test.cpp
  io/geometry/airfoil_test.cpp
  io/geometry/obj_file_test.cpp
  io/geometry/stl_file_test.cpp
  solver/diagnostics/probe_weights_test.cpp
  solver/geometry/complement_test.cpp
  solver/geometry/scene_test.cpp
  solver/geometry/surface_test.cpp
  solver/immersed/blockage_test.cpp
  solver/immersed/body_summary_test.cpp
  solver/immersed/cut_mesh_test.cpp
)
squall_test(kernel_tests LABEL unit LINK squall_options SOURCES
  kernels/gpu/layout_test.cpp
  kernels/gpu/plane_transform_test.cpp
)
squall_test(blas_tests LABEL unit THREADS 4 LINK squall_kernels SOURCES
  kernels/cpu/serial_blas_test.cpp
)
squall_test(eigensystem_tests LABEL unit THREADS 3 LINK squall_solver SOURCES
  solver/pressure/eigensystem_test.cpp
)
squall_test(sweep_tests LABEL unit LINK squall_sweep SOURCES io/sweep/cases_test.cpp)
squall_test(output_tests LABEL unit LINK squall_output SOURCES io/hdf5/large_file_test.cpp)
squall_test(fluctuation_tests LABEL unit LINK squall_solver SOURCES
  solver/statistics/time_fluctuation_test.cpp
)
squall_test(placement_tests LABEL unit LINK squall_solver SOURCES
  solver/parallel/placement_test.cpp
)

# What the tests that run whole simulations share.
add_library(test_support STATIC
  properties/random_case.cpp
  support/measures.cpp
  support/trial.cpp
)
target_link_libraries(test_support PUBLIC squall_validation GTest::gmock)

squall_test(feature_tests LABEL unit LINK test_support SOURCES
  kernels/linear/implicit_diffusion_test.cpp
  solver/feature_test.cpp
)
squall_test(property_tests LABEL properties LINK test_support SOURCES
  properties/invariance_test.cpp
  properties/properties_test.cpp
)

add_executable(verification_tests
  app/validation/comparison_test.cpp
  solver/boundary/hydrostatics_test.cpp
  solver/boundary/open_faces_test.cpp
  solver/boundary/pressure_faces_test.cpp
  solver/boundary/scalar_patch_test.cpp
  solver/boundary/turbulent_inflow_test.cpp
  solver/case/choices_test.cpp
  solver/case/units_test.cpp
  solver/diagnostics/diagnostics_test.cpp
  solver/diagnostics/integrands_test.cpp
  solver/diagnostics/probes_test.cpp
  solver/forcing/drag_test.cpp
  solver/parallel/own_neighbour_test.cpp
  solver/forcing/factorisation_test.cpp
  solver/immersed/bodies_test.cpp
  solver/immersed/contacts_test.cpp
  solver/immersed/tight_walls_test.cpp
  solver/immersed/wall_stress_test.cpp
  solver/motion/free_motion_test.cpp
  solver/motion/prescribed_motion_test.cpp
  solver/physics/advection_choice_test.cpp
  solver/physics/implicit_diffusion_test.cpp
  solver/physics/reactions_test.cpp
  solver/physics/scalars_test.cpp
  solver/physics/schemes_test.cpp
  solver/physics/subgrid_test.cpp
  solver/pressure/conservation_test.cpp
  solver/repeatability_test.cpp
  solver/space_order_test.cpp
  solver/statistics/budget_test.cpp
  solver/statistics/statistics_test.cpp
  solver/time/prescribed_values_test.cpp
  solver/time/quiet_fluid_test.cpp
  solver/time/short_steps_test.cpp
  solver/time/step_size_test.cpp
  solver/time/time_order_test.cpp
  solver/time/time_series_test.cpp
  solver/time/waves_test.cpp
  support/verification_main.cpp
)
target_link_libraries(verification_tests PRIVATE test_support OpenMP::OpenMP_CXX)

# GoogleTest deals the tests out to four entries. The one that sets its own thread count is apart.
set(threaded Repeatability.AnyThreadCount)
foreach(shard RANGE 3)
  squall_entry(verification_tests_${shard} LABEL verification
    COMMAND verification_tests --gtest_filter=-${threaded})
  set_property(TEST verification_tests_${shard} APPEND PROPERTY
    ENVIRONMENT GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${shard})
endforeach()
squall_entry(verification_tests_threads LABEL verification THREADS 3
  COMMAND verification_tests --gtest_filter=${threaded})
add_test(NAME verification_tests_gpu COMMAND verification_tests)
squall_needs_gpu(verification_tests_gpu)

if(SQUALL_MPI)
  add_executable(rank_tests
    solver/parallel/agreement_test.cpp
    solver/parallel/messages_test.cpp
    support/world.cpp
  )
  target_link_libraries(rank_tests PRIVATE squall_mpi test_support)

  foreach(ranks 2 3 5)
    set(launch ${CMAKE_CURRENT_SOURCE_DIR}/support/mpirun -n ${ranks} $<TARGET_FILE:rank_tests>)
    squall_entry(rank_tests_${ranks} LABEL mpi COMMAND ${launch})
    set_tests_properties(rank_tests_${ranks} PROPERTIES PROCESSORS ${ranks})
    add_test(NAME rank_tests_${ranks}_gpu COMMAND ${launch})
    squall_needs_gpu(rank_tests_${ranks}_gpu)
  endforeach()
  # The slowest test runs once on the CPU.
  set_property(TEST rank_tests_2 rank_tests_5 APPEND PROPERTY
    ENVIRONMENT GTEST_FILTER=-*CompareDevices)
endif()

add_executable(gridding_benchmark benchmarks/gridding.cpp)
target_link_libraries(gridding_benchmark PRIVATE squall_input)

# A command-line test finds this beside the program.
add_library(plain_products MODULE support/plain_products.cpp)
set_target_properties(plain_products PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(app)
if(SQUALL_FUZZ)
  add_subdirectory(fuzz)
endif()

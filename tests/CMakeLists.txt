find_package(GTest REQUIRED)

add_custom_target(quick_tests)

# squall_test(NAME LABEL label LINK libraries... SOURCES files...): a GoogleTest program.
function(squall_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" LABEL "LINK;SOURCES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS ${arg_LABEL})
  if(arg_LABEL MATCHES "unit|properties")
    add_dependencies(quick_tests ${name})
  endif()
endfunction()

squall_test(input_tests LABEL unit LINK squall_input SOURCES
  unit/input/bad_input_test.cpp
  unit/input/case_file_test.cpp
  unit/input/expression_test.cpp
  unit/input/face_list_test.cpp
  unit/input/fingerprint_test.cpp
  unit/input/mesh_spacing_test.cpp
  unit/input/overrides_test.cpp
  unit/input/scalar_and_probe_test.cpp
  unit/text/table_test.cpp
)
squall_test(geometry_tests LABEL unit LINK squall_input SOURCES
  unit/geometry/blockage_test.cpp
  unit/geometry/body_section_test.cpp
  unit/geometry/gridding_test.cpp
  unit/geometry/probe_weights_test.cpp
  unit/geometry/stl_file_test.cpp
  unit/geometry/surface_test.cpp
  unit/geometry/survey_test.cpp
)
squall_test(kernel_tests LABEL unit LINK squall_options SOURCES
  unit/kernels/gpu_layout_test.cpp
  unit/kernels/plane_transform_test.cpp
)
squall_test(blas_tests LABEL unit LINK squall_kernels SOURCES unit/kernels/serial_blas_test.cpp)
squall_test(sweep_tests LABEL unit LINK squall_sweep SOURCES unit/sweep/cases_test.cpp)
squall_test(output_tests LABEL unit LINK squall_output SOURCES unit/output/large_file_test.cpp)
squall_test(property_tests LABEL properties LINK squall_validation SOURCES
  properties/invariance_test.cpp
  properties/properties_test.cpp
  properties/random_case.cpp
  verification/measures.cpp
  verification/support.cpp
)
add_executable(gridding_benchmark benchmarks/gridding.cpp)
target_link_libraries(gridding_benchmark PRIVATE squall_input)
add_subdirectory(verification)
add_subdirectory(cli)
add_subdirectory(ranks)
if(SQUALL_FUZZ)
  add_subdirectory(fuzz)
endif()

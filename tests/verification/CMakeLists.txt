squall_test(verification_tests LABEL verification LINK squall_validation SOURCES
  bodies_test.cpp
  choices_test.cpp
  comparison_test.cpp
  conservation_test.cpp
  diagnostics_test.cpp
  drives_test.cpp
  hydrostatics_test.cpp
  implicit_test.cpp
  linear_forcing_test.cpp
  main.cpp
  measures.cpp
  openings_test.cpp
  probes_test.cpp
  quiet_fluid_test.cpp
  repeatability_test.cpp
  scalars_test.cpp
  short_steps_test.cpp
  space_order_test.cpp
  statistics_test.cpp
  step_size_test.cpp
  subgrid_test.cpp
  support.cpp
  time_order_test.cpp
  waves_test.cpp
)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(verification_tests PRIVATE OpenMP::OpenMP_CXX)

add_test(NAME verification_tests_gpu COMMAND verification_tests)
set_tests_properties(verification_tests_gpu PROPERTIES
  LABELS gpu ENVIRONMENT SQUALL_DEVICE=gpu SKIP_RETURN_CODE 77)

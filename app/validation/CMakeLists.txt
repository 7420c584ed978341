# Exact solutions and device comparisons, shared by `squall validate` and the verification tests.
find_package(fmt REQUIRED)

add_library(squall_validation STATIC
  comparison.cpp
  comparison_cases.cpp
  exact_flow.cpp
  exact_statistics.cpp
  field.cpp
  statistics_comparison.cpp
  unit_box.cpp
)
target_link_libraries(squall_validation PUBLIC squall_input squall_solver fmt::fmt)

squall_unity_build()

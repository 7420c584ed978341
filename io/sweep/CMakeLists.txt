# The cases of a sweep, and its folder.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(squall_sweep STATIC
  case_table.cpp
  number_style.cpp
  sweep_folder.cpp
  variant.cpp
  vary.cpp
)
target_link_libraries(squall_sweep
  PUBLIC squall_input squall_output
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(squall_sweep PRIVATE $<$<CONFIG:Release>:-O1>)

# Case files, and the expressions and meshes in them.
find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/EmbedCases.cmake)

add_library(squall_input STATIC
  builtin_cases.cpp
  case_file.cpp
  case_reader.cpp
  definitions.cpp
  duration.cpp
  expression_parser.cpp
  expression_tokens.cpp
  face_list.cpp
  fingerprint.cpp
  overrides.cpp
  run_settings.cpp
  sections/body.cpp
  sections/boundary.cpp
  sections/checkpoint.cpp
  sections/fluid.cpp
  sections/forcing.cpp
  sections/initial.cpp
  sections/mesh.cpp
  sections/monitor.cpp
  sections/output.cpp
  sections/parameters.cpp
  sections/probe.cpp
  sections/scalar.cpp
  sections/slice.cpp
  sections/solver.cpp
  sections/statistics.cpp
  sections/time.cpp
  sections/turbulence.cpp
  setting.cpp
  suggestion.cpp
  toml_reader.cpp
  toml_writer.cpp
)
target_link_libraries(squall_input
  PUBLIC squall_solver squall_text
  PRIVATE squall_geometry_files fmt::fmt tomlplusplus::tomlplusplus)
# Nothing here is hot, so compile it quickly.
target_compile_options(squall_input PRIVATE $<$<CONFIG:Release>:-O1>)

squall_embed_cases(${PROJECT_SOURCE_DIR}/configs ${CMAKE_CURRENT_BINARY_DIR}/embedded_cases.inc)
target_include_directories(squall_input PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

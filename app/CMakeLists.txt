# The squall program.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)

add_subdirectory(validation)

set(gpu_support "none; this build has no CUDA")
if(SQUALL_CUDA)
  string(REPLACE ";" " " architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set(gpu_support "CUDA ${CMAKE_CUDA_COMPILER_VERSION}, architectures ${architectures}")
endif()
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(squall_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} "-DGPU=${gpu_support}"
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake
  BYPRODUCTS ${version_source}
  COMMENT "Noting the commit"
  VERBATIM)

add_library(squall_app STATIC
  commands/bench.cpp
  commands/cases.cpp
  commands/check.cpp
  commands/report.cpp
  commands/run.cpp
  commands/sweep.cpp
  commands/validate.cpp
  command_line.cpp
  describe.cpp
  describe_bodies.cpp
  device_choice.cpp
  environment.cpp
  exit_code.cpp
  idle_settings.cpp
  launch.cpp
  log.cpp
  progress.cpp
  run_case.cpp
  run_plan.cpp
  run_to_end.cpp
  schedule.cpp
  signals.cpp
  source_check.cpp
  sweep/dispatcher.cpp
  sweep/resources.cpp
  sweep/run_sweep.cpp
  sweep/sweep_plan.cpp
  sweep/task_share.cpp
  time_loop.cpp
  unrecorded_source.cpp
  wall_budget.cpp
  ${version_source}
)
target_link_libraries(squall_app
  PUBLIC squall_input squall_output squall_report squall_sweep
  PRIVATE squall_mpi squall_validation CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
          spdlog::spdlog)

add_executable(squall main.cpp)
target_link_libraries(squall PRIVATE squall_app)

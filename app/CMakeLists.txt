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
  if(SQUALL_NCCL)
    string(APPEND gpu_support ", with NCCL")
  endif()
endif()
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(squall_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} "-DGPU=${gpu_support}"
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/cli/version.cmake
  BYPRODUCTS ${version_source}
  COMMENT "Noting the commit"
  VERBATIM)

add_library(squall_app STATIC
  cli/command_line.cpp
  cli/describe.cpp
  cli/exit_code.cpp
  cli/log.cpp
  cluster/device_choice.cpp
  cluster/environment.cpp
  cluster/launch.cpp
  cluster/launcher.cpp
  commands/bench.cpp
  commands/cases.cpp
  commands/check.cpp
  commands/report.cpp
  commands/run.cpp
  commands/sweep.cpp
  commands/validate.cpp
  run/run_case.cpp
  run/run_plan.cpp
  run/run_request.cpp
  run/run_to_end.cpp
  run/schedule.cpp
  run/source_check.cpp
  run/time_loop.cpp
  run/unrecorded_source.cpp
  sweep/resources.cpp
  sweep/run_sweep.cpp
  sweep/sweep_plan.cpp
  sweep/task_share.cpp
  ${version_source}
)
target_link_libraries(squall_app
  PUBLIC squall_input squall_output squall_report squall_sweep
  PRIVATE squall_mpi squall_validation CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
          spdlog::spdlog)

add_executable(squall main.cpp)
target_link_libraries(squall PRIVATE squall_app)

squall_unity_build()

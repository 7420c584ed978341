cmake_minimum_required(VERSION 3.25)
project(Squall VERSION 0.1.0 DESCRIPTION "Incompressible flow on structured grids" LANGUAGES C CXX)

include(cmake/Options.cmake)
include(cmake/UnityBuild.cmake)

add_subdirectory(kernels)
add_subdirectory(solver)
add_subdirectory(io)
add_subdirectory(app)
include(cmake/Install.cmake)

# Nothing in these is hot, so they are compiled quickly.
foreach(target squall_app squall_input squall_report squall_sweep squall_validation)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

if(SQUALL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Build options, and the compiler settings that every target shares through squall_options.
include(CheckLanguage)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# A conda environment's compiler needs that environment's headers, which CMake ranks below /usr.
if(DEFINED ENV{CONDA_PREFIX})
  string(FIND "${CMAKE_CXX_COMPILER}" "$ENV{CONDA_PREFIX}/" at)
  if(at EQUAL 0)
    list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
  endif()
endif()

if(NOT DEFINED SQUALL_CUDA)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(SQUALL_CUDA "Build the GPU back end (default: if nvcc is found)" ${cuda_found})

set(MPI_CXX_SKIP_MPICXX ON)
if(NOT DEFINED SQUALL_MPI)
  find_package(MPI COMPONENTS CXX)
endif()
option(SQUALL_MPI "Run one case on several ranks (default: if MPI is found)" ${MPI_FOUND})

option(SQUALL_TESTS "Build the tests" ON)
option(SQUALL_UNITY "Compile each folder of host code as one unit" ON)
option(SQUALL_WERROR "Treat compiler warnings as errors" OFF)
option(SQUALL_SANITIZE "Stop at bad memory accesses and undefined behaviour (CPU only)" OFF)
option(SQUALL_FUZZ "Build the fuzzers (needs Clang and SQUALL_SANITIZE)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SQUALL_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(SQUALL_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(wants_every_family ON)
  endif()
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
    message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} is of CUDA ${CMAKE_CUDA_COMPILER_VERSION}, which has "
      "no C++20. Use a newer toolkit, or build for the CPU alone: cmake -B build -DSQUALL_CUDA=OFF")
  endif()
  if(wants_every_family)
    include(${CMAKE_CURRENT_LIST_DIR}/GpuFamilies.cmake)
    squall_gpu_families(families)
    set(CMAKE_CUDA_ARCHITECTURES ${families} CACHE STRING "GPU architectures" FORCE)
  endif()
  if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know nvcc's flag
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_STANDARD_REQUIRED ON)

  # A cluster's module names NCCL by one of these variables.
  set(nccl_hints $ENV{NCCL_ROOT} $ENV{NCCL_HOME} ${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT})
  find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${nccl_hints} PATH_SUFFIXES include)
  find_library(NCCL_LIBRARY nccl HINTS ${nccl_hints} PATH_SUFFIXES lib lib64)
endif()
include(CMakeDependentOption)
cmake_dependent_option(SQUALL_NCCL "Send from GPU to GPU (default: if NCCL is found)" ON
  "SQUALL_CUDA;SQUALL_MPI;NCCL_INCLUDE_DIR;NCCL_LIBRARY" OFF)

add_library(squall_options INTERFACE)
target_include_directories(squall_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(squall_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow>
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr --threads=0>)

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12.2)  # whose fmt/core.h otherwise lacks fmt::format
  target_compile_definitions(squall_options INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

if(SQUALL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(squall_options INTERFACE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
  target_compile_definitions(squall_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(squall_options INTERFACE ${sanitizers})
endif()

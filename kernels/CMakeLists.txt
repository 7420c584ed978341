find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)

# Each of these folders lists its simple kernels in a kernels.cpp: see core/compile.hpp.
set(kernel_lists
  boundary budget diagnostics forcing immersed linear momentum motion parallel scalar statistics
  time turbulence)
list(TRANSFORM kernel_lists REPLACE .+ ${CMAKE_CURRENT_SOURCE_DIR}/\\0/kernels.cpp)

set(cpu_loops
  cpu/stage.cpp
  cpu/wide_stage.cpp
  cpu/backend.cpp
  cpu/cosine.cpp
  cpu/device.cpp
  cpu/diffusion.cpp
  cpu/eddy_viscosity.cpp
  cpu/fourier.cpp
  cpu/integrands.cpp
  cpu/periodogram.cpp
  cpu/real_modes.cpp
  cpu/scalar.cpp
  cpu/tabulate.cpp
  cpu/transforms.cpp
)
add_library(squall_kernels STATIC ${cpu_loops} core/backend.cpp ${kernel_lists})
if(NOT SQUALL_SANITIZE)  # see core/portable.hpp
  set_source_files_properties(${cpu_loops} PROPERTIES COMPILE_DEFINITIONS SQUALL_FORCES_INLINING)
endif()
set_source_files_properties(core/backend.cpp ${kernel_lists} PROPERTIES
  COMPILE_DEFINITIONS SQUALL_CUDA=$<BOOL:${SQUALL_CUDA}>)
target_link_libraries(squall_kernels
  PUBLIC squall_options OpenMP::OpenMP_CXX
  PRIVATE PkgConfig::FFTW PkgConfig::OPENBLAS)
# Loops with a choice in them may vectorise, and a product may fuse with a sum, as on the GPU.
target_compile_options(squall_kernels PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno -fno-trapping-math>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-ffp-contract=fast>)
# The loops choose their instructions at run time. Under another -march, such as a site's
# CXXFLAGS may give, g++ 12 would inline nothing into them, not even std::max.
if(CMAKE_CXX_FLAGS MATCHES "-march=" AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(squall_kernels PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-march=x86-64>)
endif()

if(NOT SQUALL_NCCL)
  target_sources(squall_kernels PRIVATE core/no_links.cpp)
endif()
if(SQUALL_CUDA)
  add_subdirectory(gpu)
  target_link_libraries(squall_kernels PRIVATE squall_gpu squall_gpu_lists)
endif()

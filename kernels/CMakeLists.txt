find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
find_library(LAPACKE_LIBRARY NAMES lapacke openblas REQUIRED)

add_library(squall_kernels STATIC
  core/backend.cpp
  cpu/backend.cpp
  cpu/cosine.cpp
  cpu/device.cpp
  cpu/diffusion.cpp
  cpu/eddy_viscosity.cpp
  cpu/fourier.cpp
  cpu/linear_algebra.cpp
  cpu/scalar.cpp
  cpu/stage.cpp
  cpu/statistics.cpp
  cpu/reduction.cpp
  cpu/transforms.cpp
)
target_link_libraries(squall_kernels
  PUBLIC squall_options OpenMP::OpenMP_CXX
  PRIVATE PkgConfig::FFTW PkgConfig::OPENBLAS ${LAPACKE_LIBRARY})
# Loops with a choice in them may vectorise, and a product may fuse with a sum, as on the GPU.
target_compile_options(squall_kernels PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno -fno-trapping-math>
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-ffp-contract=fast>)
# The loops choose their instructions at run time. Under another -march, such as a site's
# CXXFLAGS may give, g++ 12 would inline nothing into them, not even std::max.
if(CMAKE_CXX_FLAGS MATCHES "-march=" AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_compile_options(squall_kernels PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-march=x86-64>)
endif()

if(SQUALL_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(squall_kernels PRIVATE
    gpu/fft/any_planes.cu
    gpu/backend.cu
    gpu/device.cpp
    gpu/stage/eddy_viscosity.cu
    gpu/fft/fixed_planes.cu
    gpu/stage/flow_reduction.cu
    gpu/tridiagonal/solve.cu
    gpu/stage/scalar.cu
    gpu/stage/stage.cu
    gpu/statistics.cu
    gpu/reduction.cu
    gpu/fft/transforms.cpp
  )
  set_source_files_properties(core/backend.cpp PROPERTIES COMPILE_DEFINITIONS SQUALL_CUDA)
  # The static runtime looks for the driver only when asked, so the program starts without one.
  target_link_libraries(squall_kernels PRIVATE CUDA::cudart_static CUDA::cufft CUDA::cublas)
endif()

find_package(CUDAToolkit REQUIRED)

add_library(squall_gpu OBJECT
  fft/fixed_planes.cu
  fft/any_planes.cu
  fft/transforms.cpp
  stage/stage.cu
  stage/wide_stage.cu
  stage/eddy_viscosity.cu
  stage/flow_reduction.cu
  stage/scalar.cu
  tridiagonal/diffusion.cu
  tridiagonal/solve.cu
  loop.cu
  backend.cpp
  device.cpp
)
# The static runtime looks for the driver only when asked, so the program starts without one.
target_link_libraries(squall_gpu PRIVATE squall_options CUDA::cudart_static CUDA::cufft CUDA::cublas)
if(SQUALL_NCCL)
  target_sources(squall_gpu PRIVATE links.cpp)
  target_include_directories(squall_gpu SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(squall_gpu PRIVATE ${NCCL_LIBRARY})
endif()

# The lists of simple kernels, as CUDA. Tools that read compile_commands.json get them as C++ only.
set_source_files_properties(${kernel_lists} PROPERTIES LANGUAGE CUDA)
add_library(squall_gpu_lists OBJECT ${kernel_lists})
set_target_properties(squall_gpu_lists PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(squall_gpu_lists PRIVATE squall_options)

// How kernels are launched, and the launcher of the simple ones.
#pragma once

#include "kernels/gpu/launch_grid.hpp"
#include "kernels/gpu/runtime.hpp"

namespace squall::gpu {

// Every kernel calls this before it touches memory that any other writes. From compute capability
// 9.0 on, that lets it be launched while the one before still runs.
__device__ inline void follow_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

struct Blocks {
  dim3 count;
  dim3 threads;
  int shared_bytes = 0;
};

template <class Kernel>
void allow_shared_bytes(Kernel kernel, int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "to reserve shared memory");
}

// Blocks that start early wait wherever there is room, so many heavy ones would crowd the
// multiprocessors that happen to be idle.
template <class Kernel>
bool may_start_early(const Queue& queue, Kernel kernel, const Blocks& blocks) {
  const bool crowds = blocks.shared_bytes >= 16 << 10 && blocks.count.x * blocks.count.y > 32;
  if (!queue.starts_early || crowds) return false;
  cudaFuncAttributes built{};
  check(cudaFuncGetAttributes(&built, kernel), "to launch a kernel");
  return built.ptxVersion >= 90;  // older code does not wait, even on a newer card
}

template <class Kernel, class... Arguments>
void launch_blocks(const Queue& queue, Kernel kernel, const Blocks& blocks,
                   const Arguments&... arguments) {
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{
      blocks.count, blocks.threads, static_cast<std::size_t>(blocks.shared_bytes),
      queue.stream, &early,         may_start_early(queue, kernel, blocks) ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "to launch a kernel");
}

// How many blocks must fit a multiprocessor, which caps their registers.
template <class Kernel>
constexpr int resident_blocks_of() {
  if constexpr (requires { Kernel::resident_blocks; }) {
    return Kernel::resident_blocks;
  } else {
    return 2;
  }
}

template <class Kernel>
__global__ void __launch_bounds__(LaunchGrid::threads, resident_blocks_of<Kernel>())
    each_cell(const __grid_constant__ LaunchGrid launch_grid,
              const __grid_constant__ Kernel kernel) {
  follow_previous_kernel();
  launch_grid.locate(blockIdx.x, static_cast<int>(threadIdx.x),
                     [&](const Index& cell, int box) { visit_cell(kernel, cell, box); });
}

template <class Kernel>
void launch(const Queue& queue, const Region& region, const Kernel& kernel) {
  const LaunchGrid launch_grid(region);
  if (launch_grid.blocks() == 0) return;
  launch_blocks(queue, each_cell<Kernel>, {launch_grid.blocks(), LaunchGrid::threads}, launch_grid,
                kernel);
}

}  // namespace squall::gpu

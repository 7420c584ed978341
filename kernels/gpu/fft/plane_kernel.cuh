// The kernel that transforms whole planes. A Method supplies the arithmetic on each pair of lines.
#pragma once

#include <cuda/atomic>
#include <type_traits>

#include "kernels/gpu/fft/plane_tasks.hpp"
#include "kernels/gpu/fft/planes.hpp"
#include "kernels/gpu/fft/small_dft.hpp"
#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/streaming.cuh"

namespace squall::gpu {

template <class Real>
using Two = std::conditional_t<std::is_same_v<Real, double>, double2, float2>;

// Two rows as one complex line. Plain stores keep the result in the cache for the column pass.
template <class Real>
struct RowPair {
  std::array<const Real*, 2> from;
  std::array<Real*, 2> to;

  [[nodiscard]] __device__ Complex<Real> get(int i) const {
    return {load_once(from[0] + i), load_once(from[1] + i)};
  }
  [[nodiscard]] __device__ Points<Real, 2> get_two(int i) const {
    const Two<Real> re = load_once(reinterpret_cast<const Two<Real>*>(from[0] + i));
    const Two<Real> im = load_once(reinterpret_cast<const Two<Real>*>(from[1] + i));
    return {{{re.x, im.x}, {re.y, im.y}}};
  }
  __device__ void set(int i, const Complex<Real>& z) const {
    to[0][i] = z.re;
    to[1][i] = z.im;
  }
  __device__ void set_two(int i, const Points<Real, 2>& z) const {
    *reinterpret_cast<Complex<Real>*>(to[0] + i) = {z[0].re, z[1].re};
    *reinterpret_cast<Complex<Real>*>(to[1] + i) = {z[0].im, z[1].im};
  }
};

template <class Real>
struct RowPairWithEdges : RowPair<Real> {
  RowTileEdges<Real> edges;
};

// Two adjacent columns as one complex line, in place. Other blocks wrote them, so loads bypass L1.
template <class Real>
struct ColumnPair {
  Real* top;
  int stride;
  bool is_single;  // the last of an odd number of columns, whose neighbour is outside the plane

  [[nodiscard]] __device__ Two<Real>* at(int j) const {
    return reinterpret_cast<Two<Real>*>(top + j * stride);
  }
  [[nodiscard]] __device__ Complex<Real> get(int j) const {
    const Two<Real> two = __ldcg(at(j));
    return {two.x, is_single ? 0 : two.y};
  }
  [[nodiscard]] __device__ Points<Real, 2> get_two(int j) const { return {get(j), get(j + 1)}; }
  __device__ void set(int j, const Complex<Real>& z) const {
    is_single ? store_once(top + j * stride, z.re) : store_once(at(j), {z.re, z.im});
  }
  __device__ void set_two(int j, const Points<Real, 2>& z) const {
    set(j, z[0]);
    set(j + 1, z[1]);
  }
};

template <class Real>
struct Planes {
  PlaneTasks tasks;
  RealModesPlan plan;
  // By plane, how many blocks have finished rows or begun columns. Each launch leaves it at 0.
  unsigned* arrived = nullptr;
  const Real* from = nullptr;
  Real* to = nullptr;

  static __device__ Complex<Real>* shared() {
    extern __shared__ __align__(16) std::byte memory[];  // NOLINT(modernize-avoid-c-arrays)
    return reinterpret_cast<Complex<Real>*>(memory);
  }

  // Forward, the rows carry their tile edges. The last of an odd number is paired with itself.
  template <bool Backward>
  [[nodiscard]] __device__ auto row_pair(const TileEdges<Real>& edges, const PlaneTask& task,
                                         int first, int length) const {
    const auto plane = static_cast<int>(task.plane);
    first = min(first, tasks.rows - 1);
    const int second = min(first + 1, tasks.rows - 1);
    const auto both = [&]<class Value>(Value* field, const Strides& strides) {
      field += strides.of_plane(plane);
      return std::array{field + std::int64_t{first} * strides.row,
                        field + std::int64_t{second} * strides.row};
    };
    const RowPair<Real> rows{both(from, plan.from), both(to, plan.to)};
    if constexpr (Backward) {
      return rows;
    } else {
      const auto start = [&](int row) {
        return plan.both_axes ? Index{0, row, plane} : Index{0, 0, row};
      };
      return RowPairWithEdges<Real>{rows, {edges, {start(first), start(second)}, length}};
    }
  }

  [[nodiscard]] __device__ ColumnPair<Real> column_pair(const PlaneTask& task, int first,
                                                        bool is_single) const {
    return {to + plan.to({first, 0, static_cast<int>(task.plane)}), plan.to.row, is_single};
  }
};

// A block of columns spins until its plane's rows are done. As in CUB's scans, this assumes that
// blocks start in the order of their indices.
template <class Real, bool Backward, class Method>
__global__ void __launch_bounds__(plane_threads, 16 / sizeof(Real))
    plane_kernel(const __grid_constant__ Planes<Real> planes, const __grid_constant__ Method method,
                 const __grid_constant__ TileEdges<Real> edges) {
  const PlaneTasks& tasks = planes.tasks;
  const PlaneTask task = tasks.task(blockIdx.x);
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> arrived(planes.arrived[task.plane]);
  if (task.axis == 0) {
    method.template transform_rows<Backward>(planes, edges, task);
    if (!planes.plan.both_axes) return;
    __syncthreads();
    if (!tasks.is_block_a_plane()) {
      if (threadIdx.x == 0) arrived.fetch_add(1, cuda::memory_order_release);
      return;
    }
  } else {
    follow_previous_kernel();
    if (threadIdx.x == 0) {
      while (arrived.load(cuda::memory_order_acquire) < tasks.count[0]) {
      }
      atomicInc(planes.arrived + task.plane, tasks.per_plane() - 1);
    }
    __syncthreads();
  }
  method.template transform_columns<Backward>(planes, task);
}

// A Method has a constructor that uploads its tables, and transform_rows() and transform_columns()
// for a block's task. transform_rows() must call follow_previous_kernel(), as late as it can.
// Returns an empty function if the GPU has too little shared memory.
template <class Real, class Method>
PlaneTransform<Real> plan_planes(Storage& storage, const RealModesPlan& plan,
                                 const std::array<LineGroup, 2>& groups) {
  const Queue queue = queue_of(storage.device());
  Planes<Real> planes{PlaneTasks(plan, groups, sizeof(Real)), plan};
  if (planes.tasks.shared_bytes > queue.shared_bytes) return {};
  planes.arrived = storage.allocate<unsigned>(planes.tasks.planes);
  const auto kernel =
      plan.backward ? plane_kernel<Real, true, Method> : plane_kernel<Real, false, Method>;
  allow_shared_bytes(kernel, queue.shared_bytes);
  return [=, method = Method(storage, plan, groups)](Real* from, Real* to,
                                                     const TileEdges<Real>& edges) mutable {
    planes.from = from;
    planes.to = to;
    const PlaneTasks& tasks = planes.tasks;
    launch_blocks(queue, kernel, {tasks.blocks(), tasks.threads, tasks.shared_bytes}, planes,
                  method, edges);
  };
}

}  // namespace squall::gpu

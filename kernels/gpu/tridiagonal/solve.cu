// Tridiagonal solves that read and write each value once.
#include <cuda_pipeline_primitives.h>

#include <algorithm>
#include <array>

#include "kernels/gpu/launch.cuh"
#include "kernels/gpu/tridiagonal/blocks.hpp"
#include "kernels/gpu/tridiagonal/segment_tree.cuh"

namespace squall::gpu {
namespace {

// A thread's rows of one column after another. The next column arrives in one inbox while this one
// is solved in the other; each node keeps its own part there and its weights in registers.
template <class Real, int Rows>
class OwnRows {
 public:
  __device__ OwnRows(const TridiagonalSystems<Real>& lines, Real* inboxes, int first, int end)
      : lines_(lines),
        inboxes_(inboxes),
        first_(min(first, end - 1)),
        count_(min(Rows, end - first)) {}

  __device__ void fetch(int column) {
    in_hand_ = Rows - in_hand_;
    if (column < lines_.columns) {
      const Real* from = lines_.values + lines_.at(first_, column);
      each_row([&](int r) {
        __pipeline_memcpy_async(inboxes_ + (Rows - in_hand_) + r, from + lines_.at(r, 0),
                                sizeof(Real));
      });
    }
    __pipeline_commit();
  }

  // Eliminates the rows of the column that was fetched last but one.
  __device__ Segment<Real> condense(Real lambda) {
    __pipeline_wait_prior(1);
    Real* values = inboxes_ + in_hand_;
    const auto row = [&](int r) { return lines_.row(first_ + r, lambda, values[r]); };
    const auto keep = [&](int r, const Node<Real>& node) {
      weights_[r] = {node.from_low, node.from_high};
      values[r] = node.own;
    };
    return count_ == Rows ? eliminate<Rows>(Rows, row, keep)
                          : eliminate<Rows - 1>(count_, row, keep);
  }

  __device__ void expand(int column, const EndValues<Real>& ends) const {
    Real* to = lines_.values + lines_.at(first_, column);
    substitute<Rows>(
        count_, ends,
        [&](int r) {
          return Node<Real>{weights_[r].low, weights_[r].high, inboxes_[in_hand_ + r]};
        },
        [&](int r, const EndValues<Real>& row) { to[lines_.at(r, 0)] = row.high; });
  }

 private:
  // A thread with all its rows has no branch between them.
  template <class Visit>
  __device__ void each_row(const Visit& visit) const {
    if (count_ == Rows) {
      SQUALL_UNROLL
      for (int r = 0; r < Rows; ++r) visit(r);
      return;
    }
    SQUALL_UNROLL
    for (int r = 0; r < Rows - 1; ++r) {
      if (r < count_) visit(r);
    }
  }

  const TridiagonalSystems<Real>& lines_;
  Real* inboxes_;
  int first_;
  int count_;
  int in_hand_ = 0;  // where the inbox being solved starts
  std::array<EndValues<Real>, Rows> weights_{};
};

// Threads are (column, segment), and blocks (group of columns, partition).
template <class Real, int Rows>
__global__ void __launch_bounds__(line_threads)
    line_kernel(TridiagonalSystems<Real> lines, TridiagonalPass pass) {
  extern __shared__ __align__(16) std::byte shared[];  // NOLINT(modernize-avoid-c-arrays)
  const int threads = static_cast<int>(blockDim.x * blockDim.y);
  const int thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);
  auto* segments = reinterpret_cast<Segment<Real>*>(shared);
  auto* node_values = reinterpret_cast<Real*>(segments + threads);
  Real* inboxes = node_values + 2 * threads;
  Real* conductance = inboxes + threads * LineBlock<Real, Rows>::inbox_size;
  Real* width = conductance + lines.rows_per_partition;

  // The columns streaming by would push the coefficients out of the cache.
  const int partition = static_cast<int>(blockIdx.y);
  const int start = partition * lines.rows_per_partition;
  const int rows = min(lines.rows_per_partition, lines.rows - start);
  for (int k = thread; k < rows; k += threads) {
    conductance[k] = lines.conductance[start + k];
    width[k] = lines.width[start + k];
  }
  __syncthreads();
  follow_previous_kernel();
  lines.values += lines.at(start, 0);
  lines.conductance = conductance;
  lines.width = width;

  OwnRows<Real, Rows> own(lines, inboxes + thread * LineBlock<Real, Rows>::inbox_size,
                          static_cast<int>(threadIdx.y) * Rows, rows);
  SegmentTree<Real> tree(segments, node_values, divide_up(rows, Rows));

  const int lane = static_cast<int>(threadIdx.x);
  const int stride = static_cast<int>(gridDim.x * blockDim.x);
  int column = static_cast<int>(blockIdx.x * blockDim.x) + lane;
  own.fetch(column);
  Real next_lambda = lines.eigenvalue[min(column, lines.columns - 1)];
  for (; column - lane < lines.columns; column += stride) {
    const Real lambda = next_lambda;
    next_lambda = lines.eigenvalue[min(column + stride, lines.columns - 1)];
    own.fetch(column + stride);
    const Segment<Real> mine = own.condense(lambda);
    const Segment<Real> whole = tree.condense(mine);
    const bool has_column = column < lines.columns;
    const bool leads = threadIdx.y == 0 && has_column;
    const std::int64_t place = std::int64_t{partition} * lines.columns + column;
    if (pass == TridiagonalPass::condense) {
      if (leads) lines.partitions.set(place, whole);
      continue;
    }
    EndValues<Real> ends{};
    if (leads) ends = pass == TridiagonalPass::whole ? lines.close(whole) : lines.ends[place];
    if (leads && partition == 0 && lines.row_below != nullptr) lines.row_below[column] = ends.low;
    ends = tree.expand(ends);
    if (has_column) own.expand(column, ends);
  }
}

template <class Real, int Rows>
void launch_lines(const Queue& queue, const TridiagonalSystems<Real>& lines, TridiagonalPass pass) {
  // So few columns are solved sooner if they are spread over more multiprocessors.
  constexpr int few_columns = 8;
  const bool spreads =
      lines.at(lines.partition_count(), 0) <= few_columns * queue.own_multiprocessors();
  const LineBlock<Real, Rows> block(lines.rows_per_partition, queue.shared_bytes,
                                    spreads ? few_columns : line_threads);
  const int shared_bytes = block.shared_bytes();
  const auto kernel = line_kernel<Real, Rows>;
  int resident = 0;
  allow_shared_bytes(kernel, queue.shared_bytes);
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block.threads(),
                                                      shared_bytes),
        "to plan the line solve");
  const int groups = std::clamp(resident * queue.multiprocessors / lines.partition_count(), 1,
                                divide_up(lines.columns, block.columns));
  launch_blocks(
      queue, kernel,
      {dim3(groups, lines.partition_count()), dim3(block.columns, block.segments), shared_bytes},
      lines, pass);
}

}  // namespace

template <class Real>
void solve_lines(const Queue& queue, const TridiagonalSystems<Real>& lines, TridiagonalPass pass) {
  // A problem too small to fill the card is done sooner by more threads with fewer rows each.
  constexpr int few_rows = 4;
  const bool small = lines.at(lines.rows, 0) < std::int64_t{4096} * queue.multiprocessors &&
                     lines.rows_per_partition <= 256;
  if (small) {
    launch_lines<Real, few_rows>(queue, lines, pass);
  } else {
    launch_lines<Real, 128 / sizeof(Real)>(queue, lines, pass);
  }
}

template void solve_lines(const Queue&, const TridiagonalSystems<float>&, TridiagonalPass);
template void solve_lines(const Queue&, const TridiagonalSystems<double>&, TridiagonalPass);

}  // namespace squall::gpu

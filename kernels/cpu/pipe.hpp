// Three passes over the rows of a box, pipelined so that each finds its rows still in the cache.
#pragma once

#include <omp.h>

#include <algorithm>
#include <cstdint>

#include "kernels/cpu/loops.hpp"

namespace squall::cpu {

// Calls each pass as pass(j, k), once for every row. `middle` runs after `first` is done in all
// rows within `radius`, and `last` after `middle` is done in its own row and the next on each axis.
// Each thread takes a range of rows; at the ends of the ranges, barriers keep the passes in order.
template <class First, class Middle, class Last>
void pipe_rows(const Box& box, int radius, const First& first, const Middle& middle,
               const Last& last) {
  const int rows_per_plane = box.extent()[1];
  const std::int64_t rows = row_count(box);
  const std::int64_t lag = std::int64_t{radius} * (rows_per_plane + 1);
  const auto run = [&](const auto& pass, std::int64_t row) {
    pass(box.low[1] + static_cast<int>(row % rows_per_plane),
         box.low[2] + static_cast<int>(row / rows_per_plane));
  };
#pragma omp parallel if (volume(box.extent()) > worth_threads)
  {
    const std::int64_t begin = rows * omp_get_thread_num() / omp_get_num_threads();
    const std::int64_t end = rows * (omp_get_thread_num() + 1) / omp_get_num_threads();
    const std::int64_t head = std::min(begin + lag, end);
    const std::int64_t tail = std::max(end - lag, head);
    for (std::int64_t row = tail; row < end; ++row) run(first, row);
    for (std::int64_t row = begin; row < head; ++row) run(first, row);
#pragma omp barrier
    for (std::int64_t row = begin; row < end; ++row) {
      if (row + lag < tail) run(first, row + lag);
      run(middle, row);
      if (row - lag >= begin) run(last, row - lag);
    }
#pragma omp barrier
    for (std::int64_t row = std::max(end - lag, begin); row < end; ++row) run(last, row);
  }
}

}  // namespace squall::cpu

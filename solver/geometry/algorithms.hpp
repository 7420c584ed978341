// Two general tools that the geometry needs: a threaded loop, and union-find.
#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <numeric>
#include <vector>

namespace squall {

// Calls step(0) to step(count - 1) on all threads, and passes on an exception that a step throws.
template <class Step>
void in_parallel(std::int64_t count, const Step& step) {
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic)
  for (std::int64_t n = 0; n < count; ++n) {
    try {
      step(n);
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

// A set is represented by its lowest item, so results do not depend on the order of the unions.
class UnionFind {
 public:
  explicit UnionFind(std::size_t count = 0) : parent_(count) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  void unite(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({find(a), find(b)});
    parent_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace squall

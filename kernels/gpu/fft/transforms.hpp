// Transforms by cuFFT and cuBLAS.
#pragma once

#include <cstddef>
#include <memory>

#include "kernels/core/storage.hpp"
#include "kernels/gpu/runtime.hpp"
#include "kernels/linear/transform.hpp"

struct cublasContext;

namespace squall::gpu {

// The transforms that one object plans share a work space, so they must run one at a time.
class Transforms {
 public:
  explicit Transforms(Storage& storage)
      : storage_(storage), stream_(queue_of(storage.device()).stream) {}

  template <class Real>
  Transform<Real> fourier(const FourierPlan& plan);
  template <class Real>
  Transform<Real> product(const ProductPlan<Real>& plan);

 private:
  void* work_space(std::size_t bytes);

  Storage& storage_;
  cudaStream_t stream_;
  std::shared_ptr<cublasContext> blas_;  // made when first needed, as it is slow to load
  std::byte* work_ = nullptr;
  std::size_t work_bytes_ = 0;
};

}  // namespace squall::gpu

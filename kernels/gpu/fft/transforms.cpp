#include "kernels/gpu/fft/transforms.hpp"

#include <cublas_v2.h>
#include <cufft.h>

#include <array>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace squall::gpu {
namespace {

void check(cufftResult status, const char* doing) {
  if (status == CUFFT_SUCCESS) return;
  const std::string cause =
      status == CUFFT_ALLOC_FAILED ? "out of GPU memory" : "error " + std::to_string(status);
  throw std::runtime_error(std::string("cuFFT failed ") + doing + ": " + cause);
}

void check(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS failed ") + doing + ": " +
                           cublasGetStatusString(status));
}

template <class Real>
struct Library;

template <>
struct Library<float> {
  using Complex = cufftComplex;
  static constexpr cufftType forward_type = CUFFT_R2C;
  static constexpr cufftType backward_type = CUFFT_C2R;
  static constexpr auto forward = cufftExecR2C;
  static constexpr auto backward = cufftExecC2R;
  static constexpr auto multiply = cublasSgemmStridedBatched;
};

template <>
struct Library<double> {
  using Complex = cufftDoubleComplex;
  static constexpr cufftType forward_type = CUFFT_D2Z;
  static constexpr cufftType backward_type = CUFFT_Z2D;
  static constexpr auto forward = cufftExecD2Z;
  static constexpr auto backward = cufftExecZ2D;
  static constexpr auto multiply = cublasDgemmStridedBatched;
};

struct FftHandle {
  cufftHandle id = 0;

  FftHandle() {
    const auto held = lock_recording();
    check(cufftCreate(&id), "to start");
  }
  FftHandle(const FftHandle&) = delete;
  FftHandle& operator=(const FftHandle&) = delete;
  ~FftHandle() {
    const auto held = lock_recording();
    cufftDestroy(id);
  }
};

// The layout of a transform's input or output, in cuFFT's terms.
struct Embedding {
  std::array<long long, 2> extent;
  long long distance;

  Embedding(const Strides& strides, bool both_axes)
      : extent{strides.plane / strides.row, strides.row},
        distance(both_axes ? strides.plane : strides.row) {}
};

}  // namespace

void* Transforms::work_space(std::size_t bytes) {
  if (bytes > work_bytes_) work_ = storage_.allocate<std::byte>(work_bytes_ = bytes);
  return work_;
}

template <class Real>
Transform<Real> Transforms::fourier(const FourierPlan& plan) {
  // cuFFT rejects odd row lengths from 2^31 values on, and large primes from 2^32: split the slab.
  if (const int half = plan.cells[2] / 2; half > 0 && plan.real.of_plane(plan.cells[2]) >> 31 > 0) {
    std::array parts{plan, plan};
    parts[0].cells[2] = half;
    parts[1].cells[2] -= half;
    return [lower = fourier<Real>(parts[0]), upper = fourier<Real>(parts[1]),
            backward = plan.backward, real = plan.real.of_plane(half),
            modes = 2 * plan.modes.of_plane(half)](Real* input, Real* result) {
      lower(input, result);
      upper(input + (backward ? modes : real), result + (backward ? real : modes));
    };
  }
  using Fft = Library<Real>;
  const auto handle = std::make_shared<FftHandle>();
  const auto held = lock_recording();
  const int rank = plan.both_axes ? 2 : 1;
  std::array<long long, 2> lengths{plan.cells[1], plan.cells[0]};
  Embedding from(plan.backward ? plan.modes : plan.real, plan.both_axes);
  Embedding to(plan.backward ? plan.real : plan.modes, plan.both_axes);
  const long long batches =
      static_cast<long long>(plan.cells[2]) * (plan.both_axes ? 1 : plan.cells[1]);
  std::size_t work_bytes = 0;
  check(cufftSetAutoAllocation(handle->id, 0), "to plan");
  check(cufftMakePlanMany64(handle->id, rank, &lengths[2 - rank], &from.extent[2 - rank], 1,
                            from.distance, &to.extent[2 - rank], 1, to.distance,
                            plan.backward ? Fft::backward_type : Fft::forward_type, batches,
                            &work_bytes),
        "to plan");
  if (work_bytes > 0) check(cufftSetWorkArea(handle->id, work_space(work_bytes)), "to plan");
  check(cufftSetStream(handle->id, stream_), "to plan");

  return [handle, backward = plan.backward](Real* input, Real* result) {
    check(backward ? Fft::backward(handle->id, reinterpret_cast<Fft::Complex*>(input), result)
                   : Fft::forward(handle->id, input, reinterpret_cast<Fft::Complex*>(result)),
          "to transform");
  };
}

template <class Real>
Transform<Real> Transforms::product(const ProductPlan<Real>& plan) {
  if (!blas_) {
    cublasHandle_t made = nullptr;
    {
      const auto held = lock_recording();
      check(cublasCreate(&made), "to start");
    }
    blas_.reset(made, [](cublasHandle_t finished) {
      const auto held = lock_recording();
      cublasDestroy(finished);
    });
    check(cublasSetStream(made, stream_), "to start");
    // With its own work space, cuBLAS repeats bit for bit beside other streams and in a graph.
    check(cublasSetWorkspace(made, work_space(product_work_bytes), product_work_bytes), "to start");
  }
  return [plan, blas = blas_](Real* input, Real* result) {
    const Real one = 1;
    const Real zero = 0;
    const auto left = plan.left();
    const auto right = plan.right();
    check(Library<Real>::multiply(
              blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, plan.rows, plan.columns, plan.inner(), &one,
              plan.matrix_on_left ? plan.matrix : input, left.leading, left.batch_stride,
              plan.matrix_on_left ? input : plan.matrix, right.leading, right.batch_stride, &zero,
              result, plan.to.leading, plan.to.batch_stride, plan.batches),
          "to multiply");
  };
}

template Transform<float> Transforms::fourier(const FourierPlan&);
template Transform<double> Transforms::fourier(const FourierPlan&);
template Transform<float> Transforms::product(const ProductPlan<float>&);
template Transform<double> Transforms::product(const ProductPlan<double>&);

}  // namespace squall::gpu

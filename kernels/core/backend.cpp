// The door to the back ends.
#include "kernels/core/backend.hpp"

#include <stdexcept>

namespace squall {

template <class Real>
std::unique_ptr<Backend<Real>> make_backend([[maybe_unused]] Storage& storage,
                                            const Layout& layout) {
  if constexpr (SQUALL_CUDA) {
    if (storage.device().is_gpu()) return gpu::make_backend<Real>(storage, layout);
  }
  return cpu::make_backend<Real>(layout);
}

template std::unique_ptr<Backend<float>> make_backend(Storage&, const Layout&);
template std::unique_ptr<Backend<double>> make_backend(Storage&, const Layout&);

#if !SQUALL_CUDA
GpuCensus find_gpus() { return {.count = 0, .why_none = "this build has no CUDA"}; }

std::unique_ptr<Device> open_gpu(int /*index*/) { throw std::runtime_error(find_gpus().why_none); }
#endif

}  // namespace squall

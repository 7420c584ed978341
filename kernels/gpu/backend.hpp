// The tuned path: tiled kernels, cuFFT and cuBLAS, all on the device's stream.
#pragma once

#include <memory>

#include "kernels/core/backend.hpp"

namespace squall::gpu {

template <class Real>
std::unique_ptr<Backend<Real>> make_backend(Storage& storage, const Layout& layout);

}  // namespace squall::gpu

// The reference: plain, threaded, vectorised loops, with FFTW and BLAS.
#pragma once

#include <memory>

#include "kernels/core/backend.hpp"

namespace squall::cpu {

template <class Real>
std::unique_ptr<Backend<Real>> make_backend(const Layout& layout);

}  // namespace squall::cpu

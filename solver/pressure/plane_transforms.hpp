// The passes that take each plane of a slab to its modes, and back.
#pragma once

#include <array>
#include <vector>

#include "kernels/core/backend.hpp"
#include "solver/feature.hpp"
#include "solver/pressure/modes.hpp"

namespace squall {

// Rows are padded to a multiple of 16 bytes, the alignment that the FFT and BLAS libraries prefer.
inline Strides dense_rows(int row_length, int rows) {
  const int row = round_up(row_length, 4);
  return {row, row * rows};
}

inline Strides as_complex(const Strides& real) { return {real.row / 2, real.plane / 2}; }

// The layouts of the cells and of the modes. An FFT library needs longer rows for its complex
// modes, and the cells in Makhoul's order along cosine axes.
struct PlaneShapes {
  TransformOrder cells;
  Strides modes;

  explicit PlaneShapes(const Axes& axes, bool for_library = true);
};

// Whether a slab is one whose ends may be transformed before its middle.
inline bool has_ends_to_send(const Subdomain& local) {
  return local.slab.has_neighbours && !local.axes.is_2d &&
         local.axes.cells[slab_axis] / local.ranks >= 2 * local.axes.ghosts;
}

template <class Real>
struct Pass {
  Transform<Real> run;
  bool in_place = false;  // whether `run` is given the same array twice
};

template <class Real>
struct PlaneTransforms {
  RealModesTransform<Real> to_real_modes;  // the last of `forward`, if the device offers it
  std::array<Basis, 2> basis;              // may be cheaper than Axes::basis, with to_real_modes
  PlaneShapes shapes;
  std::array<Modes, 2> modes;
  std::vector<Pass<Real>> forward;   // from the dense cells to the modes
  std::vector<Pass<Real>> backward;  // from the modes to a field with ghosts
  // For a slab with neighbours, if the device's own transform takes whole planes: `backward` for as
  // many planes as a halo has at most, and for the rest of the slab and one more plane.
  std::vector<Pass<Real>> backward_of_end;
  std::vector<Pass<Real>> backward_of_middle;

  PlaneTransforms(const Subdomain& local, const Layout& layout, Backend<Real>& backend,
                  Storage& storage)
      : PlaneTransforms(local, local.axes, layout, backend, storage) {}

 private:
  PlaneTransforms(const Subdomain& local, Axes axes, const Layout& layout, Backend<Real>& backend,
                  Storage& storage);
};

}  // namespace squall

// The bodies of one slab, as the kernels need them.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "kernels/core/storage.hpp"
#include "kernels/immersed/forcing.hpp"
#include "kernels/immersed/mask.hpp"
#include "solver/feature.hpp"

namespace squall {

template <class Real>
class Bodies {
 public:
  Bodies(const Subdomain& local, const Grid<Real>& grid, Storage& storage,
         Communicator& communicator);

  [[nodiscard]] bool any() const { return !parts_.empty(); }
  [[nodiscard]] const BodyCell* cells() const { return on_device_; }
  [[nodiscard]] Region region() const { return List{std::ssize(cells_)}.region(); }
  [[nodiscard]] const std::vector<BodyPart>& parts() const { return parts_; }
  // Of the whole domain.
  [[nodiscard]] double fluid_volume() const { return fluid_volume_; }
  // For the velocity: solid faces are blocked, and dry cells inert.
  [[nodiscard]] Mask mask() const { return mask_; }

  // These two allocate, and involve all ranks. `holds(body)` tells whether that body imposes its
  // value on the field; if not, it blocks the field's flux.
  using Holds = std::function<bool(int body)>;
  [[nodiscard]] Mask make_mask(const Holds& holds) const;
  [[nodiscard]] const float* make_wall_coefficients(int point, const Holds& holds) const;

 private:
  const Grid<Real>& grid_;
  Storage& storage_;
  Communicator& communicator_;
  std::vector<BodyCell> cells_;
  const BodyCell* on_device_ = nullptr;
  std::vector<BodyPart> parts_;
  double fluid_volume_;
  Mask mask_;
};

}  // namespace squall

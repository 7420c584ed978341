// The eddy-viscosity models.
#pragma once

#include <cstdint>

namespace squall {

enum class SubgridModel : std::uint8_t { none, smagorinsky, wale, vreman };

}  // namespace squall

// The fields that every case has.
#pragma once

#include <string>

#include "solver/feature.hpp"

namespace squall {

inline std::string velocity_name(int user_axis) {
  return std::string("unprojected_velocity_") + axis_names[user_axis];
}
inline constexpr const char* potential_name = "potential";
inline constexpr const char* scratch_name = "scratch fields";

// Projecting the velocity's lower ghost takes one more plane of the potential.
inline constexpr Halo velocity_halo{1, 1};
inline constexpr Halo potential_halo{velocity_halo.below + 1, velocity_halo.above};

// What State::start_velocity_exchange() sends in a step.
Traffic velocity_exchange(const Subdomain& local);

}  // namespace squall

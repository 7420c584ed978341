// The fields that every case has.
#pragma once

#include <string>

#include "solver/feature.hpp"
#include "solver/forcing/factorisation.hpp"

namespace squall {

inline std::string velocity_name(int user_axis) {
  return std::string("unprojected_velocity_") + axis_names[user_axis];
}
inline constexpr const char* potential_name = "potential";
inline constexpr const char* scratch_name = "scratch fields";

// Projecting the velocity's lowest ghost takes one more plane of the potential.
inline Halo velocity_halo(const Layout& layout) { return {layout.radius, layout.radius}; }
inline Halo potential_halo(const Layout& layout) { return {layout.radius + 1, layout.radius}; }

// What State::start_velocity_exchange() sends in a step.
Traffic velocity_exchange(const Subdomain& local);

// For the component along internal axis c.
Factorisation forcing_plan(const Subdomain& local, int c);

}  // namespace squall

// profiles.csv: statistics that vary along one axis at most, as a table, and in wall units.
#pragma once

#include <string>

#include "io/hdf5/file.hpp"
#include "solver/statistics/statistics.hpp"

namespace squall {

bool has_profiles(const Case& setup);

// `column_means` are those of the monitor, which give the stress on the walls.
std::string profiles_csv(const Case& setup, const Hdf5File& statistics,
                         const NamedValues& column_means);

}  // namespace squall

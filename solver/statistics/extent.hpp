// What the statistics of a case consist of, and how much room they take, without running it.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "solver/case/case.hpp"

namespace squall {

// Of a checkpoint's number that holds statistics.start.
inline constexpr const char* statistics_start_key = "statistics.start";

// A start this close to a time is that time.
inline double round_off_at(double time) { return 1e-12 * std::abs(time); }

// With no statistics, that is over time alone.
inline Averaging averaging_of(const Case& setup) { return setup.statistics.value_or(Averaging{}); }

// Along which there can be a spectrum: an axis that is averaged, periodic and uniform.
bool suits_spectrum(const Case& setup, int axis);
// Whether all axes are such.
bool suits_shells(const Case& setup);

// Where a function takes the axis of a spectrum, this stands for the shells.
inline constexpr int in_shells = -1;
// The angular wavenumbers, from 0 on. A shell is as wide as the largest fundamental.
std::vector<double> wavenumbers(const Mesh& mesh, int axis);
// How the names of those spectra end.
std::string spectrum_suffix(int axis);
// The name of their wavenumbers in a file.
std::string wavenumber_scale(int axis);

// With one cell along each averaged axis.
Mesh averaged_mesh(const Case& setup);

// About what the statistics add to a checkpoint, and to the device memory of all ranks together.
std::size_t statistics_state_bytes(const Case& setup);
std::size_t statistics_memory(const Case& setup);
// About the size of statistics.h5, or of a block.
std::size_t statistics_file_bytes(const Case& setup);

}  // namespace squall

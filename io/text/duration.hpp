// Spans of wall time, written as Slurm writes them.
#pragma once

#include <string>
#include <string_view>

namespace squall {

// Seconds in [D-]HH:MM:SS. Throws InputError for anything else: 24:00 is ambiguous.
double parse_duration(std::string_view text);

std::string format_duration(double seconds);

}  // namespace squall

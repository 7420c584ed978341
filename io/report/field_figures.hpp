// Pictures of the last snapshot of a run, whatever arrays it holds.
#pragma once

#include <string_view>

#include "io/folder/run_folder.hpp"
#include "io/report/html.hpp"

namespace squall::report {

// Both say so on the page if the snapshot cannot be read.

// Every array; in 3D, on the three middle planes.
Html field_figures(const RunFolder& folder);
// One figure, of the velocity if the snapshot has it; empty if there is no snapshot.
Html field_preview(const RunFolder& folder, std::string_view title);

}  // namespace squall::report

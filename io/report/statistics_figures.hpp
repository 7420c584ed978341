// Charts of a run's profiles and spectra.
#pragma once

#include "io/folder/run_folder.hpp"
#include "io/report/html.hpp"

namespace squall::report {

// Each is a whole section, or empty if the run has no such file. It says so on the page if the file
// cannot be read.
Html profile_section(const RunFolder& folder);
Html spectrum_section(const RunFolder& folder);

}  // namespace squall::report

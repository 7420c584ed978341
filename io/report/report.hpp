// report.html: one page that needs no other file.
#pragma once

#include <filesystem>

namespace squall {

// Reports on the run or the sweep in `folder`, which may be in progress. Returns the page's path.
// Throws InputError if there is neither, or if a report.html of the user's own is in the way.
std::filesystem::path write_report(const std::filesystem::path& folder);

}  // namespace squall

// Which program this is.
#pragma once

#include <string>

namespace squall {

// Such as "0.1.0 (b1c33fb)": the release, and the commit of the repository or archive.
std::string version();

// The text of --version.
std::string build_description();

}  // namespace squall

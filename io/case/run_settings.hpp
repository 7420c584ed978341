// The settings that may change while a run goes on, and that have a bearing on its results.
#pragma once

#include "io/case/case_file.hpp"

namespace squall {

// Those of [time], [output], [statistics], [monitor], the probes and the slices.
Fingerprints run_settings(const Case& setup);

}  // namespace squall

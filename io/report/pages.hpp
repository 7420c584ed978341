// What a report shows of a run, and of a sweep.
#pragma once

#include <span>
#include <string>

#include "io/folder/run_folder.hpp"
#include "io/report/html.hpp"
#include "io/sweep/sweep_folder.hpp"

namespace squall::report {

struct Part {
  std::string title;  // of the case; may be empty
  Html body;
};

Part run_page(const RunFolder& folder, const Summary& summary);
Part sweep_page(const SweepFolder& folder, std::span<const Variant> variants);

// How a run has ended, and its speed.
Html run_facts(const Summary& summary);
// The mesh and the text of the case that a run has saved.
Html case_sections(const RunFolder& folder);

}  // namespace squall::report

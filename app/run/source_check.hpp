// Whether initial.from still names the flow from which a stored run started.
#pragma once

#include <optional>
#include <string>

#include "io/restart/source_record.hpp"
#include "kernels/core/device.hpp"
#include "solver/parallel/ranks.hpp"

namespace squall {

struct SourceCheck {
  // `unknown` only if neither the content nor the place shows that it is the same.
  Likeness likeness = Likeness::same;
  std::string remark;  // for the user, if the source has changed and the run goes on
  std::optional<SourceRecord> record;  // for the manifest of the continued run
};

// The case must be of the run's physics. All ranks make the call, and the leader gets the answer.
SourceCheck check_source(const Case& setup, const RunFolder& run, Device& device,
                         Ranks& ranks = alone());

// As find_case(). If that is the case.toml of a run which has been moved or copied together with
// its source, initial.from is pointed at the source's new place.
CaseSource find_case_and_source(const std::string& file_or_name);

}  // namespace squall

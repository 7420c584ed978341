// squall report: one HTML page about a run or a sweep.
#include "io/report/report.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"

namespace squall {

Command report_command() {
  const auto folder = std::make_shared<std::string>();
  return {"report",
          "Write DIR/report.html, for a run or a sweep",
          {{"DIR", "", "An output folder; the run may be in progress", folder.get(), true}},
          [folder] {
            fmt::print("{}\n", write_report(*folder).string());
            return ExitCode::finished;
          }};
}

}  // namespace squall

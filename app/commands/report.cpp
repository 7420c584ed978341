// squall report: one HTML page about a run or a sweep.
#include "io/report/report.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"

namespace squall {

namespace {

class ReportCommand : public Command {
 public:
  ReportCommand() : Command("report", "Write DIR/report.html, for a run or a sweep") {}

  std::vector<Option> options() override {
    return {{"DIR", "", "An output folder; the run may be in progress", &folder_, true}};
  }

  ExitCode execute() override {
    fmt::print("{}\n", write_report(folder_).string());
    return ExitCode::finished;
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace squall

// squall cases: lists the built-in cases, or prints one.
#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "io/case/builtin_cases.hpp"
#include "io/case/case_file.hpp"

namespace squall {

namespace {

class CasesCommand : public Command {
 public:
  CasesCommand() : Command("cases", "List the built-in cases, or print one") {}

  std::vector<Option> options() override {
    return {{"NAME", "", "The case to print, as a start for your own", &case_}};
  }

  ExitCode execute() override {
    if (!case_.empty()) {
      fmt::print("{}", builtin_case(case_).text);
      return ExitCode::finished;
    }
    for (const BuiltinCase& entry : builtin_cases()) {
      fmt::print("{:<16} {}\n", entry.name,
                 parse_case(entry.text, std::string(entry.name)).setup.title);
    }
    return ExitCode::finished;
  }

 private:
  std::string case_;
};

}  // namespace

std::unique_ptr<Command> cases_command() { return std::make_unique<CasesCommand>(); }

}  // namespace squall

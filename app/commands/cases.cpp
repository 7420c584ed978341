// squall cases: lists the built-in cases, or prints one.
#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "io/case/case_file.hpp"

namespace squall {

namespace {

ExitCode print_cases(const std::string& name) {
  if (!name.empty()) {
    fmt::print("{}", builtin_case(name).text);
    return ExitCode::finished;
  }
  for (const BuiltinCase& entry : builtin_cases()) {
    fmt::print("{:<16} {}\n", entry.name,
               parse_case(entry.text, std::string(entry.name)).setup.title);
  }
  return ExitCode::finished;
}

}  // namespace

Command cases_command() {
  const auto name = std::make_shared<std::string>();
  return {"cases",
          "List the built-in cases, or print one",
          {{"NAME", "", "The case to print, as a start for your own", name.get()}},
          [name] { return print_cases(*name); }};
}

}  // namespace squall

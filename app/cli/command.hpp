// A command of the program. Its options are plain data, so only command_line.cpp compiles CLI11.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "app/cli/exit_code.hpp"

namespace squall {

struct Option {
  std::string names;       // "-o,--output", or "CASE" for a positional argument
  std::string value_name;  // in the help, such as "DIR"
  std::string help;
  // A bool is a flag. A list takes one value each time the option is given.
  std::variant<bool*, std::int64_t*, std::string*, std::vector<std::string>*> target;
  bool required = false;
};

class Command {
 public:
  Command(std::string name, std::string help) : name_(std::move(name)), help_(std::move(help)) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& help() const { return help_; }

  virtual std::vector<Option> options() = 0;
  // Called once the options' targets are filled in. Errors are thrown.
  virtual ExitCode execute() = 0;

 private:
  std::string name_;
  std::string help_;
};

// Each is in commands/NAME.cpp, and in the list in command_line.cpp.
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> validate_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> sweep_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> cases_command();

}  // namespace squall

// A command of the program. Its options are plain data, so only command_line.cpp compiles CLI11.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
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

struct Command {
  std::string name;
  std::string help;
  std::vector<Option> options;
  // Owns the options' targets, and is called once they are filled in. Errors are thrown.
  std::function<ExitCode()> execute;
};

// Each command is in commands/NAME.cpp, and in the list in command_line.cpp.
Command run_command();
Command check_command();
Command validate_command();
Command bench_command();
Command sweep_command();
Command report_command();
Command cases_command();

// The options that several commands share.

inline Option case_option(std::string& file_or_name, bool required = true) {
  return {"CASE", "", "A TOML file, or the name of a built-in case", &file_or_name, required};
}

inline Option set_option(std::vector<std::string>& overrides) {
  return {"--set", "KEY=VALUE", "Change a setting of the case, such as mesh.x.cells=512",
          &overrides};
}

inline Option device_option(std::string& choice) {
  choice = "auto";
  return {"--device", "auto|gpu|gpu:N|cpu", "Where to compute (default: a GPU if there is one)",
          &choice};
}

// Runs the command that the arguments name, and turns its errors into an exit code.
ExitCode run_program(std::span<const char* const> arguments) noexcept;

}  // namespace squall
